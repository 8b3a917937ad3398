from math_core import LatexError, LatexToMathML

_converter = LatexToMathML(fancy_error=False)


def mathml(latex: str) -> str | None:
    """The formula as MathML, or None where it can't be read."""
    try:
        return _converter.convert_with_local_state(latex, displaystyle=False)
    except LatexError:
        return None
