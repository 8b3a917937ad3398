"""Finds the formulas on a card and runs them beside the definitions."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from studyapp.concepts.check.arithmetic import evaluate
from studyapp.concepts.check.cases import Case
from studyapp.concepts.check.flag import Fault
from studyapp.concepts.check.measures import FAMILIES, Family, Measure
from studyapp.concepts.check.notation import Token, as_latex, respell, tokens
from studyapp.concepts.check.statements import denies, disowns

_SIGN = re.compile(r"[/÷Σ∑√|^²\\]|sum[ (_]|Sum|SUM|sqrt|divided by|1 ?[-−]")
_ARGUMENTS = re.compile(r" ?\([^()\n]{1,30}\)| (?:of|for) (?:[a-z]+ ){0,2}\(?\w ?→ ?\w\)?")
# A formula follows its label at once, or after a description that ends in one of the `_LEADS`.
_AT_ONCE = re.compile(
    r"(?: (?:formula|equation|score))? ?(?:[=:]+|is\b|equals\b|-(?= )) ?(?:\w(?:\([\w, ]{1,9}\))? ?= ?)?"
)
_SAYS_SO = r"(?:formula|equation) ?[:=]|(?:defined|calculated|computed|given) (?:as|by):?"
_LEFT_SIDE = r"[ •►❖¤]*(?:=|[A-Za-z](?:\([\w, ]{1,9}\))? ?=)?"
_LEADS = re.compile(rf"(?:^|\n|\. |i\.e\.,?|, or |{_SAYS_SO}){_LEFT_SIDE}", re.IGNORECASE)
_CLEAR_LEADS = re.compile(rf"(?:{_SAYS_SO}){_LEFT_SIDE}", re.IGNORECASE)
_OTHER_CLASS = re.compile(r"(?:negative|other|each|per).class|class 0", re.IGNORECASE)
_DESCRIPTION = re.compile(r"(?:[A-Za-z]+ ){3,20}[A-Za-z]+ ?[:=]")
_NAMED_AFTER = re.compile(r" (?:is|gives|means)\b| ?= ?[A-Za-z]{3,}+(?!\()")
_CHAINED = re.compile(r" ?= ?")
_PLAIN_WORDS = (
    "the|a|an|and|or|so|then|of|for|is|as|in|while|whereas|what|whats|s|how|do|you|we|to|define|definition|give|state"
    "|write|formula|equation|calculated?|computed?|defined|score|measure|metric|rule|association|node|classifier"
    "|model|overall|classification|binary|between|two|points|vectors|sets|its|aka|called|also"
)
_ONLY_PLAIN_WORDS = re.compile(rf"(?:[^\w/+*]|\b(?:{_PLAIN_WORDS}|[a-z])\b)*", re.IGNORECASE)
_QUALIFIER = re.compile(r"(?:(?P<word>[A-Za-z]+)[ -]|[\w)] ?[/+*] ?|[\d)] ?- ?|[⁄}]\{)$")


@dataclass(frozen=True)
class _Claim:
    """The card says that a formula for the measure may start at `at`."""

    measure: Measure
    label: str
    at: int
    at_once: bool = False


def formula_faults(front: str, back: str) -> Iterator[Fault]:
    if not _SIGN.search(back):
        return
    spelt = respell(back)
    question = respell(front).text
    for family in FAMILIES:
        done = 0
        for claim in _claims(family, question, spelt.text):
            if claim.at < done or _is_disowned(spelt.text, claim.at):
                continue
            for formula in _chain(spelt.text, claim, family):
                done = formula[-1].end
                if verdict := _judge(family, claim, formula, spelt.text, question):
                    start, end = spelt.starts[formula[0].start], spelt.ends[done - 1]
                    right, message = verdict
                    in_maths = len(re.findall(r"\$+", back[:start])) % 2
                    yield Fault(start, end, as_latex(right) if in_maths else right, message, family.concept)


def _claims(family: Family, front: str, back: str) -> list[_Claim]:
    labels = list(family.labels.finditer(back))
    first_label = labels[0].start() if labels else len(back)
    claims = [*_named_on_back(family, labels, back), *_named_on_front(family, front, back, first_label)]
    return sorted(claims, key=lambda claim: claim.at)


def _named_on_back(family: Family, labels: list[re.Match[str]], back: str) -> Iterator[_Claim]:
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        if _is_qualified(back, label):
            continue
        measure = family.measures[(label.lastindex or 1) - 1]
        end = arguments.end() if (arguments := _ARGUMENTS.match(back, label.end())) else label.end()
        if at_once := _AT_ONCE.match(back, end):
            yield _Claim(measure, back[label.start() : end], at_once.end(), at_once=True)
        line = back[back.rfind("\n", 0, label.start()) + 1 : label.start()]
        if not family.labels.search(line):
            # The description may fill the label's line, with the formula at the start of the next.
            stop = min(following.start() if following else len(back), _line_end(back, end) + 1)
            leads = _LEADS if _ONLY_PLAIN_WORDS.fullmatch(line) else _CLEAR_LEADS
            yield from (
                _Claim(measure, back[label.start() : end], at) for at in _after(leads, back, end, stop)
            )


def _named_on_front(family: Family, front: str, back: str, first_label: int) -> Iterator[_Claim]:
    asked = list(family.labels.finditer(front))
    if len({label.lastindex for label in asked}) == 1 and _ONLY_PLAIN_WORDS.fullmatch(
        family.labels.sub("", front)
    ):
        stop = max(1, min(first_label, _line_end(back, 0) + 1))
        measure = family.measures[(asked[0].lastindex or 1) - 1]
        yield from (_Claim(measure, front, at) for at in _after(_LEADS, back, 0, stop))
        if described := _DESCRIPTION.match(back, 0, stop):
            yield _Claim(measure, front, described.end())


def _after(leads: re.Pattern[str], text: str, start: int, stop: int) -> list[int]:
    return [lead.end() for lead in leads.finditer(text, start, stop + 12) if lead.start() < stop]


def _line_end(text: str, at: int) -> int:
    return found if (found := text.find("\n", at)) >= 0 else len(text)


def _is_qualified(text: str, label: re.Match[str]) -> bool:
    """True for "balanced accuracy" or "1 - specificity", which name something else."""
    before = _QUALIFIER.search(text[max(0, label.start() - 20) : label.start()])
    if not before or not before["word"]:
        return bool(before)
    starts_anew = label[0].istitle() and before["word"].islower()
    return not starts_anew and not _ONLY_PLAIN_WORDS.fullmatch(before["word"])


def _is_disowned(text: str, at: int) -> bool:
    start = text.rfind("\n", 0, max(0, text.rfind("\n", 0, at))) + 1
    sentence = re.split(r"[.\n]", text[start:at])[-1]
    supposes = re.search(r"(?i)\b(?:if|when|unless|suppose|assuming)\b", sentence)
    return (
        bool(supposes or _OTHER_CLASS.search(sentence))
        or denies(sentence)
        or disowns(text[start : _line_end(text, at)])
    )


def _chain(text: str, claim: _Claim, family: Family) -> Iterator[list[Token]]:
    """Each member of "a = b = c" that is read to its end."""
    at = claim.at
    while formula := _trimmed(tokens(text, at, family.names)):
        if len(formula) == 1 and family.labels.match(text, formula[0].start):
            return  # What follows is that measure's formula.
        after = text[formula[-1].end :][:12]
        # A name in words may go on in words that we don't know: "total predicted yes".
        cut_short = (
            formula[-1].text[-3:].isalpha() and len(formula[-1].text) > 2 and re.match(r" [a-z]", after)
        )
        if cut_short or re.match(r"[\w'’]| ?[+*/^_\\∏…]| ?\.\.| over\b", after):
            return
        if not claim.at_once and _NAMED_AFTER.match(after):
            return
        yield formula
        if not (chained := _CHAINED.match(text, formula[-1].end)):
            return
        at = chained.end()


def _trimmed(formula: list[Token]) -> list[Token]:
    """Without the start of a remark that follows: "… (also called", "… - the share", "…) FP+TN is"."""
    depth = 0
    for n, token in enumerate(formula):
        follows_fraction = n and not depth and formula[n - 1].kind == ")" and formula[n - 1].end < token.start
        remark = token.kind in ("(", "-") and n == len(formula) - 1
        if depth == 0 and token.kind == ")":
            return formula[:n]
        if follows_fraction and (
            remark or (token.kind == "name" and token.text.isalpha() and token.text.isupper())
        ):
            return formula[:n]
        depth += (token.kind == "(") - (token.kind == ")")
    return formula


def _judge(
    family: Family, claim: _Claim, formula: list[Token], back: str, front: str
) -> tuple[str, str] | None:
    """The right formula and a message, if the card's formula gives another value however it is read."""
    written = back[formula[0].start : formula[-1].end]
    if not re.search(claim.measure.needs, written) or all(token.kind != "name" for token in formula):
        return None
    if len(set(re.findall(r"_\{?([ijk])", written))) > 1:
        return None  # Sums over pairs are beyond the parser.
    verdicts = []
    for case in family.cases(claim.label, written, f"{front}\n{back}"):
        right = claim.measure.right.format(x=case.x, y=case.y)
        accepted = [_value(known, family, case) for known in (right, *claim.measure.also)]
        values = _readings(formula, case)
        if not values or any(
            math.isclose(v, a * unit) for v in values for a in accepted for unit in (1, 100)
        ):
            return None
        numbers = f"the card's formula gives {values[0]:.3g}, and the right one {accepted[0]:.3g}"
        verdicts.append((right, f"The formula for {claim.measure.name} is {right}. {case.told}, {numbers}."))
    return verdicts[0] if verdicts else None


def _value(formula: str, family: Family, case: Case) -> float:
    value = evaluate(tokens(formula.format(x=case.x, y=case.y), 0, family.names), case.values)
    return math.nan if value is None else value


def _readings(formula: list[Token], case: Case) -> list[float]:
    """What may be meant, likeliest first: people leave out brackets, and a dash may be a bullet."""
    strict, loose = (evaluate(formula, case.values, loose=loose) for loose in (False, True))
    kinds = [token.kind for token in formula]
    values = [loose, strict] if "(" not in kinds and kinds[0] == "name" else [strict, loose]
    if kinds[0] == "-" and "log" not in kinds:
        values.insert(0, evaluate(formula[1:], case.values))
    return [value for value in values if value is not None]
