from dataclasses import dataclass
from math import exp, floor, log

import numpy as np

from studyapp.demos import kit
from studyapp.demos.bayes import algorithm
from studyapp.demos.decision_tree import cases
from studyapp.demos.decision_tree.cases import Case, Cases, shown
from studyapp.demos.kit import (
    Cell,
    Frame,
    InputError,
    Panel,
    Plot,
    Preset,
    Question,
    Run,
    Scene,
    Sheet,
    Table,
    Try,
    num,
    percent,
    tex,
)
from studyapp.demos.kit.panels import Value

TENNIS = f"{cases.TENNIS.text}\nSunny,Cool,High,Strong,?"
PRESETS = {
    "tennis": Preset(cases.TENNIS.label, TENNIS),
    "loans": Preset("Loans, with a number", f"{cases.LOANS.text}\n35,steady,owns,?"),
    "copies": Preset(
        "Tennis, with Humidity three times",
        "Damp,Muggy,"
        + "\n".join(f"{row.split(',')[2]}," * 2 * bool(i) + row for i, row in enumerate(TENNIS.splitlines())),
    ),
}


@dataclass(frozen=True)
class Params:
    case: str = cases.case_control()
    alpha: int = kit.slider("Laplace smoothing: add to each count", 0, 0, 5)
    data: Sheet = cases.table_control(PRESETS, clears=("case",))


@dataclass(frozen=True)
class Factor:
    """One term of the product: its log for each class, its working, and where it comes from."""

    name: str
    logs: np.ndarray
    cells: list[str]
    formulas: list[str]
    caption: str
    source: Panel
    attribute: int | None = None


def run(p: Params) -> Run:
    data, case = cases.read(p.data, p.case)
    factors = [_prior(data, case)]
    for a, value in enumerate(case):
        factors.append(
            _counted(data, a, value, p.alpha) if isinstance(value, str) else _gaussian(data, a, value)
        )
    frames = [_step(data, factors, done) for done in range(1, len(factors) + 1)]
    return Run(
        [*frames, _end(data, factors)],
        kit.script(SCRIPT, **data.for_script(), case=case, alpha=p.alpha),
        {"posterior": dict(zip(data.classes, algorithm.normalise(_total(factors)), strict=True))},
        first=1,
    )


def _total(factors: list[Factor]) -> np.ndarray:
    return np.sum([factor.logs for factor in factors], axis=0)


def _small(log_value: float, latex: bool = False) -> str:
    """A product of many chances, from its log."""
    if log_value == -np.inf or -12 < log_value < 12:
        return num(exp(log_value), 4)
    power = floor(log_value / log(10))
    digits = num(10 ** (log_value / log(10) - power), 1)
    return rf"{digits} \times 10^{{{power}}}" if latex else f"{digits}e{power}"


def _prior(data: Cases, case: Case) -> Factor:
    sizes, n = data.counts(), len(data)
    who = kit.listed(f"{name} {shown(value)}" for name, value in zip(data.names, case, strict=True))
    return Factor(
        "Prior",
        np.log(sizes / n),
        [f"{size}/{n}" for size in sizes],
        [
            rf"P({tex(c)}) = \frac{{{size}}}{{{n}}} = {num(size / n)}"
            for c, size in zip(data.classes, sizes, strict=True)
        ],
        f"The case has {who}. Before we look at any of that, each class starts with its share of the table.",
        Table(
            "Counts of each class",
            ["", *data.classes],
            [["Cases", *(Cell(int(size), "focus") for size in sizes)]],
        ),
    )


def _counted(data: Cases, a: int, value: str, alpha: int) -> Factor:
    column, sizes = data.columns[a], data.counts()
    values = sorted({*column.tolist(), value})
    matches = data.counts(column == value)
    chances = algorithm.smoothed(matches, sizes, len(values), alpha)
    tops, bottoms = (f" + {alpha}", f" + {alpha * len(values)}") if alpha else ("", "")
    rows: list[list[Value]] = [
        [v, *(Cell(int(n), "focus" if v == value else "") for n in data.counts(column == v))] for v in values
    ]
    caption = f"Within each class, count how often {data.names[a]} is {value}, and multiply that share in."
    if zeros := [c for c, chance in zip(data.classes, chances, strict=True) if chance == 0]:
        caption += f" It never occurs with {kit.listed(zeros)}, and that 0 wipes out all other evidence."
    elif alpha:
        caption += f" Smoothing adds {alpha} to the count of every value, so no share is 0."
    return Factor(
        f"{data.names[a]}: {value}",
        algorithm.log(chances),
        [f"{m + alpha}/{size + alpha * len(values)}" for m, size in zip(matches, sizes, strict=True)],
        [
            rf"P({tex(value)} \mid {tex(c)}) = \frac{{{m}{tops}}}{{{size}{bottoms}}} = {num(chance)}"
            for c, m, size, chance in zip(data.classes, matches, sizes, chances, strict=True)
        ],
        caption,
        Table(
            f"Counts of {data.names[a]} in each class",
            [data.names[a], *data.classes],
            [*rows, ["Total", *sizes.tolist()]],
        ),
        a,
    )


def _gaussian(data: Cases, a: int, value: float) -> Factor:
    name, column = data.names[a], data.columns[a]
    groups = [column[data.labels == c] for c in range(len(data.classes))]
    for label, group in zip(data.classes, groups, strict=True):
        if np.ptp(group) == 0:
            raise InputError(
                f"“{name}” has just one value in class “{label}”, so no bell curve fits. Add rows, write its values as words, or leave it out.",
                "data",
            )
    means, deviations = np.array([(group.mean(), group.std(ddof=1)) for group in groups]).T
    logs = algorithm.log_normal(value, means, deviations)
    plot = Plot(f"A bell curve of {name} for each class", name, "density").rule("x", value, num(value))
    for c, (label, mean, deviation) in enumerate(zip(data.classes, means, deviations, strict=True)):
        x = mean + deviation * np.linspace(-3.5, 3.5, 57)
        plot.line(x, np.exp(algorithm.log_normal(x, mean, deviation)), colour=kit.colour(c), meta="decor")
        plot.points([value, np.exp(logs[c])], label, kit.colour(c), kit.symbol(c), 12)
    return Factor(
        f"{name}: {num(value)}",
        logs,
        [_small(each) for each in logs],
        [
            rf"f({num(value)} \mid {tex(c)}) = N({num(value)};\ \mu{{=}}{num(mean, 1)},\ \sigma{{=}}{num(deviation, 1)}) = {_small(each, True)}"
            for c, mean, deviation, each in zip(data.classes, means, deviations, logs, strict=True)
        ],
        f"{name} is a number, so there is nothing to count. Fit a normal curve to each class, and multiply in its height at {num(value)}.",
        plot,
        a,
    )


def _panels(data: Cases, factors: list[Factor], done: int, source: Panel | None = None) -> list[Panel]:
    """With a `source`, the factor `done` is the one being worked on."""
    rows: list[list[Value]] = [
        [
            "× " * (i > 1) + f.name,
            *(Cell(cell if i <= done else "", "focus" if source and i == done else "") for cell in f.cells),
        ]
        for i, f in enumerate(factors, 1)
    ]
    rows.append(["= Product", *(Cell(_small(total), c) for c, total in enumerate(_total(factors[:done])))])
    shares = np.array(
        [algorithm.normalise(_total(factors[: i + 1])) * (i < done) for i in range(len(factors))]
    )
    plot = Plot("Each class's share, as the evidence comes in", "%", x_range=(0, 100))
    plot.layout |= {"barmode": "stack", "barcornerradius": 0, "legend": {"traceorder": "normal"}}
    for c, label in enumerate(data.classes):
        texts = [percent(share) * bool(share > 0.12) for share in shares[:, c]]
        look = {
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": kit.PAPER},
        }
        plot.bars(
            [f.name.replace(": ", ":\n") for f in factors],
            100 * shares[:, c],
            label,
            kit.colour(c),
            texts,
            True,
            **look,
        )
    last = factors[done - 1]
    table = cases.table(data, None, last.attribute if source else None)
    return [Table("One factor for each attribute", ["", *data.classes], rows), plot, last.source, table]


def _step(data: Cases, factors: list[Factor], done: int) -> Frame:
    factor, question = factors[done - 1], None
    if done > 1 and len(data.classes) > 1 and np.isclose(factor.logs, factor.logs.max()).sum() == 1:
        why = kit.listed(f"{cell} for {c}" for cell, c in zip(factor.cells, data.classes, strict=True))
        question = Question(
            f"Next comes {factor.name}. Which class does that favour?",
            data.classes,
            int(factor.logs.argmax()),
            f"Its factor is {why}.",
        )
    return Frame(
        factor.name, factor.caption, _panels(data, factors, done, factor.source), factor.formulas, question
    )


def _end(data: Cases, factors: list[Factor]) -> Frame:
    totals, panels = _total(factors), _panels(data, factors, len(factors))
    shares = algorithm.normalise(totals)
    if not shares.any():
        return Frame(
            "No prediction",
            "Every class has a factor of 0, so there is nothing to compare. Add Laplace smoothing.",
            panels,
        )
    best = int(shares.argmax())
    leaders = [c for c, share in zip(data.classes, shares, strict=True) if np.isclose(share, shares[best])]
    zeros = [c for c, total in zip(data.classes, totals, strict=True) if total == -np.inf]
    warning = (
        f"A zero count rules out {kit.listed(zeros)} altogether."
        if zeros
        else "Multiplying assumes that the attributes are independent within each class."
    )
    below = (
        " + ".join(_small(t, True) for t in totals)
        if len(totals) < 3
        else _small(np.logaddexp.reduce(totals), True)
    )
    return Frame(
        f"Predict {leaders[0]}" if len(leaders) == 1 else f"A tie between {kit.listed(leaders)}",
        f"The largest product wins. Dividing by their sum, which is P(X), turns it into a posterior of {percent(shares[best], 1)}. {warning}",
        panels,
        [
            rf"P({tex(data.classes[best])} \mid X) = \frac{{{_small(totals[best], True)}}}{{{below}}} = {num(shares[best])}"
        ],
    )


SCRIPT = """
    import numpy as np
    from scipy.stats import norm

    y, scores = np.array(y), {}
    for c in sorted(set(y.tolist())):
        scores[c] = (y == c).mean()  # the prior
        for column, value in zip(map(np.array, zip(*X)), case):
            own = column[y == c]
            if isinstance(value, str):
                values = len({*column, value})
                scores[c] *= ((own == value).sum() + alpha) / (len(own) + alpha * values)
            else:
                scores[c] *= norm.pdf(value, own.mean(), own.std(ddof=1))
    total = sum(scores.values()) or 1
    result = {"posterior": {c: score / total for c, score in scores.items()}}
"""

SCENE = Scene(
    slug="naive-bayes",
    title="Naive Bayes",
    point="Start from each class's share, multiply in one factor for each attribute, and pick the largest product.",
    conventions="Smoothing leaves the prior as it is. A column of numbers gets a normal density N, with the sample standard deviation (n − 1).",
    params=Params,
    run=run,
    tries=[
        Try(
            "Meet a zero count",
            "No overcast day was a No, so No gets 0 whatever else is true. Now set the smoothing to 1.",
            {"case": "Overcast, Hot, High, Strong"},
            step=-1,
            breaks=True,
        ),
        Try(
            "Use a number",
            "Income gets a bell curve for each class, and the curves' heights take the place of counts.",
            {"data.set": "loans"},
            step=1,
        ),
        Try(
            "Count one fact three times",
            "Two copies of Humidity add no knowledge, yet the posterior of No climbs from 80% to 96%.",
            {"data.set": "copies"},
            step=-1,
            breaks=True,
        ),
    ],
)
