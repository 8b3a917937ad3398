from html import escape

from studyapp.text.content import Markup


def to_html(source: str, markup: Markup) -> str:
    return f"<p>{escape(source)}</p>"


def to_text(source: str, markup: Markup) -> str:
    return source
