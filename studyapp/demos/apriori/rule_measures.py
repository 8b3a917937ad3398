from dataclasses import dataclass
from math import ceil, sqrt

from studyapp.demos import kit
from studyapp.demos.apriori import algorithm, shop
from studyapp.demos.apriori.algorithm import Itemset, Rule
from studyapp.demos.apriori.shop import braces
from studyapp.demos.kit import (
    Cell,
    Frame,
    InputError,
    Panel,
    Plot,
    Question,
    Run,
    Scene,
    Table,
    Try,
    count,
    num,
    percent,
    tex,
)
from studyapp.demos.kit.panels import Value

PRESETS = {
    "beer": shop.preset(
        "Beer and diapers",
        "beer diapers / diapers milk / beer diapers / bread milk / beer crisps / diapers milk /"
        "beer diapers milk / bread / bread diapers / crisps milk",
    ),
    "tea": shop.TEA,
    "rare": shop.preset(
        "One odd basket", "/".join(["caviar vodka"] + ["bread milk"] * 6 + ["bread"] * 3 + ["milk"] * 2)
    ),
    "nine": shop.NINE,
}
# Left, bottom, right and top of the diagram's frames, then of the room for baskets that hold (X, Y).
ALL, X, Y = (0.05, 0.05, 11.95, 9.95), (0.5, 2.9, 7.8, 8.7), (4.2, 2.4, 11.5, 8.2)
ROOMS = {
    (True, False): (0.7, 3.1, 4.0, 7.3),
    (True, True): (4.4, 3.1, 7.6, 7.3),
    (False, True): (8.0, 3.1, 11.3, 7.3),
    (False, False): (0.7, 0.3, 11.3, 2.2),
}


@dataclass(frozen=True)
class Params:
    left: str = kit.text(
        "If a basket holds X", help="One item, or several with commas. Left empty, one is picked."
    )
    right: str = kit.text("then it holds Y")
    support: int = kit.slider("Minimum support, %", 20, 0, 100, 5)
    confidence: int = kit.slider("Minimum confidence, %", 70, 0, 100, 5)
    baskets: list[Itemset] = kit.baskets(PRESETS, most=60, most_items=20, clears=("left", "right"))


def run(p: Params) -> Run:
    rule = _rule(p)
    story = _Story(p, rule)
    return Run(
        [story.support(), story.confidence(), story.reverse(), story.lift(), story.verdict()],
        kit.script(SCRIPT, baskets=p.baskets, X=rule.left, Y=rule.right),
        {"support": rule.support, "confidence": rule.confidence, "lift": rule.lift},
        first=1,
    )


def _rule(p: Params) -> Rule:
    """The student's rule. An empty side takes the item that is most often found with the other."""
    left, right = shop.read_items(p.left, p.baskets, "left"), shop.read_items(p.right, p.baskets, "right")
    if shared := set(left) & set(right):
        raise InputError(f"“{min(shared)}” is on both sides. The sides of a rule share no item.", "right")
    for name, side in (("left", left), ("right", right)):
        if not algorithm.holders(p.baskets, side):
            raise InputError(f"No basket holds all of {braces(side)}, so a measure would divide by 0.", name)
    free = [(item,) for item in algorithm.items_of(p.baskets) if item not in left + right]
    pairs = [(x, y) for x in ([left] if left else free) for y in ([right] if right else free) if x != y]
    if not pairs:
        raise InputError("A rule needs an item on each side, and none is left over.", "baskets")
    return max((algorithm.measure(p.baskets, x, y) for x, y in pairs), key=lambda r: (r.n_both, r.confidence))


class _Story:
    def __init__(self, p: Params, rule: Rule) -> None:
        self.p, self.rule = p, rule
        self.x, self.y = kit.listed(rule.left), kit.listed(rule.right)
        self.holds = [(set(rule.left) <= set(b), set(rule.right) <= set(b)) for b in p.baskets]

    def support(self) -> Frame:
        r = self.rule
        return Frame(
            f"Support of {shop.arrow(r)}",
            f"How common is the whole pattern? Of all {count(r.n, 'basket')}, X and Y are together in {r.n_both}.",
            self.panels(ALL, 1),
            [_share(r"\text{support}", r"\text{all baskets}", r.n_both, r.n)],
        )

    def confidence(self) -> Frame:
        r = self.rule
        why = f"Look only at the {count(r.n_left, 'basket')} with {self.x}: the rule is right in {r.n_both}."
        options = ["All baskets", f"Those with {self.x}", f"Those with {self.y}", "Those with both sides"]
        return Frame(
            f"Confidence of {shop.arrow(r)}",
            f"How often is the rule right when it applies? {why} The denominator is the left side, so this is P(Y | X).",
            self.panels(X, 2),
            [_share(r"\text{confidence}", r"\#X", r.n_both, r.n_left)],
            Question(f"Confidence of {shop.arrow(r)}: which baskets make the denominator?", options, 1, why),
        )

    def reverse(self) -> Frame:
        r, back = self.rule, self.rule.reversed()
        why = f"The numerator stays {r.n_both}, and the denominator is now {r.n_right}, against {r.n_left} before."
        change = (r.n_right >= r.n_left) + (r.n_right > r.n_left) if r.n_both else 1
        return Frame(
            f"The other way: {shop.arrow(back)}",
            f"Dividing by the baskets with {self.y} measures a different rule, P(X | Y). {why} "
            "Support and lift are the same both ways.",
            self.panels(Y, 3),
            [_share(r"\text{conf}(Y \to X)", r"\#Y", r.n_both, r.n_right)],
            Question(
                f"Turn it round: {shop.arrow(back)}. What happens to the confidence?",
                ["It rises", "It stays", "It falls"],
                change,
                why,
            ),
        )

    def lift(self) -> Frame:
        r = self.rule
        side = (r.lift <= 1) + (r.lift < 1)
        meaning = (
            "Lift is above 1: they go together more than chance gives, like complements.",
            "Lift is 1: X tells us nothing about Y.",
            "Lift is below 1: X makes Y less likely, as with substitutes.",
        )[side]
        why = f"Y is in {percent(r.confidence)} of the baskets with X, and in {percent(r.n_right / r.n)} of all."
        return Frame(
            f"Lift of {shop.arrow(r)}",
            f"Does X make Y more likely than it is anyway? {why} {meaning}",
            self.panels(None, 4),
            [
                rf"\text{{lift}} = \frac{{\text{{confidence}}}}{{\text{{support}}(Y)}}"
                rf" = \frac{{{r.n_both}/{r.n_left}}}{{\mathbf{{{r.n_right}/{r.n}}}}} = {num(r.lift)}"
            ],
            Question(
                f"Where is the lift of {shop.arrow(r)}?", ["Above 1", "Exactly 1", "Below 1"], side, why
            ),
        )

    def verdict(self) -> Frame:
        r, p = self.rule, self.p
        common, sure = 100 * r.n_both >= p.support * r.n, algorithm.is_confident(r, p.confidence)
        tests = (
            f"Support {'reaches' if common else 'misses'} the minimum of {p.support}%, "
            f"and confidence {'reaches' if sure else 'misses'} the minimum of {p.confidence}%."
        )
        if not (common and sure):
            title, moral = "Not a strong rule", "A miner would drop it, whatever its lift."
        elif r.lift > 1:
            title, moral = (
                "A strong rule",
                "Its lift is above 1 too, though that does not show that X causes Y.",
            )
        else:
            title, moral = (
                "Strong, but misleading",
                "Yet Y is at least as common among all baskets, as the lift shows.",
            )
        shares = rf"\frac{{{num(r.support)}}}{{{num(r.n_left / r.n)} \times {num(r.n_right / r.n)}}}"
        return Frame(
            title,
            f"{tests} {moral}",
            self.panels(None, 5),
            [
                rf"\text{{lift}} = \frac{{P(X \text{{ and }} Y)}}{{P(X) \times P(Y)}} = {shares} = {num(r.lift)}"
            ],
        )

    def panels(self, below: tuple[float, ...] | None, step: int) -> list[Panel]:
        """`below` is the frame whose baskets are the denominator. Lift compares two shares instead."""
        inside = [{ALL: True, X: x, Y: y}.get(below or (), True) for x, y in self.holds]
        picture = self.diagram(below, inside) if below else self.comparison()
        return [picture, self.baskets(inside, lift=not below), self.measures(step)]

    def diagram(self, below: tuple[float, ...], inside: list[bool]) -> Plot:
        r = self.rule
        plot = Plot("The shaded baskets are the denominator", "", "", (0, 12), (0, 10), axes=False)
        plot.layout["margin"] = {"l": 2, "r": 2, "t": 28, "b": 2}
        for box, colour in ((ALL, kit.MUTED), (X, kit.colour(0)), (Y, kit.colour(1))):
            corners = dict(zip(("x0", "y0", "x1", "y1"), box, strict=True))
            fill = {"fillcolor": kit.soft(kit.ACCENT)} if box == below else {}
            line = {"color": colour, "width": 3 if box == below else 1.5}
            plot.layout["shapes"].append({"type": "rect", "layer": "below", "line": line} | corners | fill)
        plot.text(0.4, 9.35, f"All baskets: {r.n}", xanchor="left")
        plot.text(0.6, 8.25, f"X: {_cut(self.x)}", kit.colour(0), 13, xanchor="left")
        plot.text(11.4, 7.75, f"Y: {_cut(self.y)}", kit.colour(1), 13, xanchor="right")
        places = self.places()
        crowded = max(map(self.holds.count, ROOMS)) > 12
        for name, wanted, fill, outline, ink, symbol in (
            ("Numerator", (True, True), kit.ACCENT, kit.ACCENT, kit.PAPER, "square"),
            ("Rest of the denominator", (True, False), kit.PAPER, kit.ACCENT, kit.INK, "circle"),
            ("", (False, False), kit.PAPER, kit.soft(kit.MUTED), "var(--muted)", "circle"),
        ):
            if chosen := [i for i, holds in enumerate(self.holds) if (inside[i], all(holds)) == wanted]:
                texts = None if crowded else [str(i + 1) for i in chosen]
                look = {"textposition": "middle center", "textfont": {"color": ink}}
                plot.points(
                    [places[i] for i in chosen],
                    name,
                    fill,
                    symbol,
                    8 if crowded else 23,
                    texts,
                    outline,
                    **look,
                )
        return plot

    def places(self) -> dict[int, tuple[float, float]]:
        places = {}
        for holds, (left, bottom, right, top) in ROOMS.items():
            members = [i for i, each in enumerate(self.holds) if each == holds]
            across = min(len(members), ceil(sqrt(len(members) * (right - left) / (top - bottom))))
            for place, i in enumerate(members):
                row, column = divmod(place, across)
                down = (row + 0.5) / ceil(len(members) / across)
                places[i] = left + (right - left) * (column + 0.5) / across, top - (top - bottom) * down
        return places

    def comparison(self) -> Plot:
        r = self.rule
        plot = Plot(f"The share of baskets with {self.y}", "", "%", y_range=(0, 112))
        shares = [(r.n_both, r.n_left), (r.n_right, r.n)]
        plot.bars(
            [f"With {_cut(self.x)}\n(numerator)", "All baskets\n(denominator)"],
            [100 * top / bottom for top, bottom in shares],
            texts=[f"{top} of {bottom}: {percent(top / bottom)}" for top, bottom in shares],
            marker={"color": [kit.ACCENT, kit.soft(kit.ACCENT)], "line": {"color": kit.ACCENT, "width": 2}},
        )
        return plot

    def baskets(self, inside: list[bool], lift: bool) -> Table:
        sides = dict.fromkeys(self.rule.left, 0) | dict.fromkeys(self.rule.right, 1)
        rows: list[list[Value]] = []
        for i, (basket, (x, y)) in enumerate(zip(self.p.baskets, self.holds, strict=True)):
            chips = [Cell(item, sides.get(item, "") if inside[i] else "muted") for item in basket]
            below = y if lift else inside[i]
            rows.append([i + 1, chips, "✓" * (x and y), Cell("✓", "focus") if below else ""])
        return Table("Baskets", ["No.", "Items", "Both", "Has Y" if lift else "Denom."], rows)

    def measures(self, step: int) -> Table:
        r = self.rule
        lines = [
            ("Support", str(r.n_both), f"{r.n}: all baskets", percent(r.support)),
            ("Confidence", str(r.n_both), f"{r.n_left}: with X", percent(r.confidence)),
            ("Y → X", str(r.n_both), f"{r.n_right}: with Y", percent(r.reversed().confidence)),
            ("Lift", percent(r.confidence), f"{percent(r.n_right / r.n)}: share with Y", num(r.lift)),
        ]
        rows: list[list[Value]] = [
            [name, [top, Cell("÷", "muted"), Cell(bottom, "focus" if i == step else "")], value]
            for i, (name, top, bottom, value) in enumerate(lines[:step], 1)
        ]
        return Table("The measures so far", ["Measure", "Fraction", "Value"], rows, wide=True)


def _share(name: str, below: str, top: int, bottom: int) -> str:
    return (
        rf"{name} = \frac{{\#(X \text{{ and }} Y)}}{{{below}}}"
        rf" = \frac{{{top}}}{{\mathbf{{{bottom}}}}} = {num(100 * top / bottom, 0)}\%"
    )


def _cut(text: str) -> str:
    return text if len(text) <= 16 else f"{text[:15]}…"


SCRIPT = """
    import numpy as np

    has_x = np.array([set(X) <= set(basket) for basket in baskets])
    has_y = np.array([set(Y) <= set(basket) for basket in baskets])

    support = (has_x & has_y).sum() / len(baskets)
    confidence = (has_x & has_y).sum() / has_x.sum()
    result = {"support": support, "confidence": confidence, "lift": confidence / has_y.mean()}
"""

SCENE = Scene(
    slug="rule-measures",
    title="Support, confidence and lift",
    point="All three start from the baskets that hold both sides of the rule. They differ in what they divide by.",
    conventions="The rule is X → Y, and # counts baskets. Books write X ∪ Y for the baskets that hold both sides, not either. "
    "Reaching a minimum exactly is enough.",
    params=Params,
    run=run,
    tries=[
        Try(
            "Turn the rule round",
            "The same three baskets are now divided by six, not four. Confidence falls from 75% to 50%.",
            {"left": "diapers", "right": "beer"},
            step=1,
        ),
        Try(
            "Trust confidence alone",
            "75% of tea buyers take coffee, so the rule is strong. But 90% of everyone does: tea lowers the chance.",
            {"baskets.set": "tea"},
            step=-1,
            breaks=True,
        ),
        Try(
            "Trust lift alone",
            "Confidence is 100% and lift is 12, all from one basket. Only the support gives that away.",
            {"baskets.set": "rare", "left": "caviar", "right": "vodka"},
            step=-1,
            breaks=True,
        ),
    ],
)
