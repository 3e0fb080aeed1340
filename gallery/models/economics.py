"""A tax, a loan, three industries and an interest rate. All the numbers are invented."""

import numpy as np
import pandas as pd

from sweepbook import (
    Arrow,
    Band,
    Bars,
    Choice,
    Follow,
    Heatmap,
    Line,
    Panel,
    Points,
    Rule,
    Slider,
    Steps,
    Symlog,
    Text,
    Value,
    View,
    illustration,
)

QUANTITY = np.array([0, 10])
GROUPS = ["buyers", "sellers", "state", "lost"]
INDUSTRIES = ["farms", "mills", "power"]
RECIPES = pd.DataFrame([[0.2, 0.3, 0], [0.1, 0.2, 0.3], [0.2, 0.3, 0.1]], INDUSTRIES, INDUSTRIES)
"""What the industry of each column buys from that of each row, to make one unit."""


def surplus(tax: float) -> list[float]:
    """What goes to each of GROUPS, when demand is 10 − q and supply is 2 + q."""
    sold = (8 - tax) / 2
    return [sold**2 / 2, sold**2 / 2, tax * sold, tax**2 / 4]


@illustration(
    "tax",
    tax=Slider(0, 8, step=0.25, default=3, label="Tax on each unit", format=".2f"),
    revenue=Value("Revenue", format=".2f"),
    lost=Value("Deadweight loss", format=".2f"),
)
def market(tax: float) -> View:
    sold, shares = (8 - tax) / 2, surplus(tax)
    paid, kept = 10 - sold, 2 + sold
    return View(
        Panel(
            Band([sold, 4], [kept, 6], [paid, 6], label="lost", color="purple"),
            Line(QUANTITY, 10 - QUANTITY, label="demand"),
            Line(QUANTITY, 2 + QUANTITY, label="supply"),
            Arrow(sold, kept, sold, paid, label="tax"),
            Points(4, 6, color="ink", symbol="ring"),
            Text(4.3, 6, "with no tax", anchor="right"),
            title="The market",
            x_label="quantity",
            y_label="price",
        ),
        Panel(
            Bars(GROUPS, surplus(0), label="with no tax", color="grey"),
            Bars(GROUPS, shares, label="with the tax"),
            title="Who gains",
            y_label="surplus",
        ),
        values={"revenue": shares[2], "lost": shares[3], "side": "rising" if tax < 4 else "falling"},
        claims={"The four shares add up to the untaxed surplus": np.isclose(sum(shares), sum(surplus(0)))},
    )


def account(rate: float, payment: float) -> pd.DataFrame:
    """A debt of 20,000, paid into once a year. A balance earns the same rate as a debt costs."""
    years = np.arange(41)
    growth = (1 + rate) ** years
    return pd.DataFrame({"year": years, "balance": payment * (growth - 1) / rate - 20_000 * growth})


@illustration(
    "loan",
    percent=Slider(1, 12, default=5, label="Interest", unit="%"),
    payment=Slider(500, 3000, step=250, default=1500, label="Yearly payment"),
    final=Value("Balance after 40 years", format=",.0f"),
)
def loan(percent: int, payment: int) -> View:
    table = account(percent / 100, payment)
    table["interest"] = (table["balance"].diff() - payment).round(6)
    tenths = table[table["year"] % 10 == 0]
    return View(
        Panel(
            Line(table["year"], table["balance"]),
            Rule(y=0),
            title="On a linear axis that follows",
            x_label="year",
            y_range=Follow(),
        ),
        Panel(
            Line(table["year"], table["balance"], color="blue"),
            Points(tenths["year"], tenths["balance"], color="blue"),
            Rule(y=0),
            title="On a symlog axis",
            x_label="year",
            y_scale=Symlog(1000),
        ),
        Panel(
            Bars(table["year"], table["interest"], color="green"),
            title="Each year’s interest",
            x_label="year",
            y_scale=Symlog(100),
        ),
        values={"final": table["balance"].iloc[-1], "shrinks": payment > 200 * percent},
    )


@illustration(
    "industries",
    buyer=Choice(INDUSTRIES, default="mills", label="Industry"),
    change=Slider(-50, 50, step=10, default=30, label="Change in its use of power", unit="%"),
    extra=Value("Extra output, for one unit of each good", format=".3f"),
)
def industries(buyer: str, change: int) -> View:
    recipes = RECIPES.copy()
    recipes.loc["power", buyer] = RECIPES[buyer]["power"] * (1 + change / 100)
    extra = np.linalg.inv(np.eye(3) - recipes) - np.linalg.inv(np.eye(3) - RECIPES)
    return View(
        Panel(
            Heatmap(recipes.columns, recipes.index, extra, label="extra output", colors="diverging"),
            x_label="for one unit from",
            y_label="output of",
        ),
        values={"extra": extra.sum()},
        claims={"Every output moves the same way as the change": np.all(extra * change >= 0)},
    )


DAYS = pd.date_range("2021-01-01", "2024-12-31")
MEETINGS = pd.date_range("2021-01-01", "2025-01-01", freq="QS")
RATES = np.array([1, 1, 1, 1.25, 1.75, 2.5, 3.5, 4.25, 4.75, 5, 5, 5, 4.75, 4.25, 3.75, 3.5])


@illustration(
    "rates",
    months=Slider([1, 3, 6, 12, 24], default=6, label="Months that savings take to follow"),
    gap=Value("Widest gap", format=".2f", unit="points"),
)
def rates(months: int) -> View:
    daily = pd.Series(RATES, MEETINGS[:-1]).reindex(DAYS, method="ffill")
    savings = daily.ewm(halflife=30 * months, adjust=False).mean()
    return View(
        Panel(
            Steps(MEETINGS, RATES, label="central bank", dash="solid"),
            Line(DAYS, savings, label="savings", color="#b8742a", dash="solid"),
            y_label="interest (%)",
            aspect=2,
        ),
        values={"gap": (daily - savings).max()},
    )
