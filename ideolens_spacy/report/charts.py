"""Figures for Plotly, as plain data."""

import html
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from .wording import count, percent, rate, shorten

Figure = dict[str, Any]

# Series differ in marker as well as in colour.
COLOURS = ("#14607a", "#c8551b", "#0a7553", "#9c3f8f", "#8a6200", "#5b4bc4", "#4d5761", "#c2185b")
MARKERS = ("circle", "square", "diamond", "triangle-up", "star", "cross", "x", "triangle-down")
MAX_SERIES = len(COLOURS)
GRID = "#e6e8eb"
ROW_HEIGHT = 36


class Point(NamedTuple):
    """`place` is a row or a period. A click leads to `group`, given as the page's filter has it."""

    place: str
    value: float
    interval: Sequence[float] | None
    n_texts: int
    group: str = ""
    corrected: bool = False


def axis_chart(series: dict[str, list[Point]], ends: tuple[str, str] | None) -> Figure:
    """A row a group, and a dot with its interval for each series."""
    places = list(dict.fromkeys(point.place for points in series.values() for point in points))
    traces = []
    for number, (name, points) in enumerate(series.items()):
        shift = 0.7 * _shift(number, len(series))
        traces.append(
            _trace(number, name, points, as_share=True)
            | {
                "x": [point.value for point in points],
                "y": [places.index(point.place) + shift for point in points],
                "error_x": _error_bars(number, points),
            }
        )
    x_axis = _axis(range=[-0.03, 1.03], tickformat=".0%", dtick=0.25, side="top")
    y_axis = _axis(
        range=[len(places) - 0.5, -0.5],
        tickvals=list(range(len(places))),
        ticktext=[_two_lines(place) for place in places],
    )
    height = 70 + len(places) * max(ROW_HEIGHT, 14 * len(series))
    layout = _layout(x_axis, y_axis, height, legend=len(series) > 1)
    if ends:
        layout["shapes"] = [_guide(x0=0.5, x1=0.5, y0=0, y1=1, yref="paper")]
        layout["annotations"] = [
            _end_label(f"← {_plain(ends[0], 20)}", 0, "left"),
            _end_label(f"{_plain(ends[1], 20)} →", 1, "right"),
        ]
    return {"data": traces, "layout": layout}


def time_chart(series: dict[str, list[Point]], title: str, *, as_share: bool) -> Figure:
    """A line a series. Places are years ("2024") or months ("2024-03")."""
    places = {point.place for points in series.values() for point in points}
    positions = {place: _position(place) for place in sorted(places)}
    traces = [
        _trace(number, name, points, as_share=as_share)
        | {
            "x": [positions[point.place] + 0.4 * _shift(number, len(series)) for point in points],
            "y": [point.value for point in points],
            "error_y": _error_bars(number, points) | {"thickness": 0.6},
            "mode": "lines+markers",
        }
        for number, (name, points) in enumerate(series.items())
    ]
    ticks = list(positions)[:: 1 + len(positions) // 13]
    x_axis = _axis(tickvals=[positions[tick] for tick in ticks], ticktext=ticks, showgrid=False)
    scale = {"range": [-0.03, 1.03], "tickformat": ".0%"} if as_share else {"rangemode": "tozero"}
    y_axis = _axis(title={"text": _plain(title, 40)}, **scale)
    return {
        "data": traces,
        "layout": _layout(x_axis, y_axis, 300 + 20 * len(series), legend=len(series) > 1),
    }


def reliability_chart(bins: list[dict[str, Any]]) -> Figure:
    filled = [row for row in bins if row["n"]]
    largest = max((row["n"] for row in filled), default=1)
    trace = {
        "x": [row["confidence"] for row in filled],
        "y": [row["accuracy"] for row in filled],
        "hovertext": [
            f"{count(row['n'], 'prediction')}<br>score {percent(row['confidence'])}, "
            f"right {percent(row['accuracy'])}"
            for row in filled
        ],
        "hoverinfo": "text",
        "mode": "lines+markers",
        "line": {"color": COLOURS[0], "width": 1.5},
        "marker": {"size": [6 + 16 * (row["n"] / largest) ** 0.5 for row in filled]},
    }
    x_axis, y_axis = (
        _axis(range=[-0.04, 1.04], tickformat=".0%", dtick=0.25, title={"text": title})
        for title in ("Score given", "Share that was right")
    )
    layout = _layout(x_axis, y_axis, 320, legend=False)
    return {"data": [trace], "layout": layout | {"shapes": [_guide(x0=0, x1=1, y0=0, y1=1)]}}


def _plain(text: str, length: int) -> str:
    """Plotly reads tags such as <a> and <b> in every label. It knows no entity for quotes."""
    return html.escape(shorten(text, length), quote=False)


def _two_lines(text: str) -> str:
    lines = textwrap.wrap(text, 20, max_lines=2, placeholder="…")
    return "<br>".join(_plain(line, 20) for line in lines)


def _position(period: str) -> int:
    year, _, month = period.partition("-")
    return 12 * int(year) + int(month) if month else int(year)


def _shift(number: int, n_series: int) -> float:
    """Sets series side by side, so that their intervals do not hide each other."""
    return (number + 0.5) / n_series - 0.5


def _trace(number: int, name: str, points: list[Point], *, as_share: bool) -> dict[str, Any]:
    def hover(point: Point) -> str:
        value = percent(point.value) if as_share else rate(point.value)
        if point.interval:
            value += f" ({percent(point.interval[0])} to {percent(point.interval[1])})"
        if point.corrected:
            value += ", corrected"
        lines = (point.place, f"{shorten(name, 30)}: {value}", count(point.n_texts, "text"))
        return "<br>".join(_plain(line, 80) for line in lines)

    colour = COLOURS[number % MAX_SERIES]
    marker = {"color": colour, "symbol": MARKERS[number % MAX_SERIES], "size": 9}
    ring = {"color": "black", "width": [3 if point.corrected else 0 for point in points]}
    return {
        "name": _plain(name, 30),
        "mode": "markers",
        "marker": marker | {"line": ring},
        "line": {"color": colour, "width": 1.5},
        "hovertext": [hover(point) for point in points],
        "hoverinfo": "text",
        "customdata": [point.group for point in points],
    }


def _error_bars(number: int, points: list[Point]) -> dict[str, Any]:
    return {
        "array": [point.interval[1] - point.value if point.interval else 0 for point in points],
        "arrayminus": [
            point.value - point.interval[0] if point.interval else 0 for point in points
        ],
        "color": COLOURS[number % MAX_SERIES],
        "width": 0,
    }


def _axis(**settings: Any) -> dict[str, Any]:
    return {"fixedrange": True, "automargin": True, "zeroline": False, "gridcolor": GRID} | settings


def _guide(**ends: Any) -> dict[str, Any]:
    line = {"color": "#8b949e", "width": 1, "dash": "dot"}
    return {"type": "line", "layer": "below", "line": line} | ends


def _end_label(text: str, x: int, anchor: str) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "x": x, "y": 0, "xanchor": anchor, "yanchor": "top"}
    return {"text": text, "showarrow": False, "font": {"size": 14, "weight": 700}} | place


def _layout(
    x_axis: dict[str, Any], y_axis: dict[str, Any], height: int, *, legend: bool
) -> dict[str, Any]:
    return {
        "xaxis": x_axis,
        "yaxis": y_axis,
        "height": height,
        "margin": {"l": 10, "r": 20, "t": 30, "b": 30},
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#1d2329"},
        "showlegend": legend,
        "legend": {"orientation": "h", "x": 0, "yref": "container", "y": 0, "yanchor": "bottom"},
        "hovermode": "closest",
        "dragmode": False,
    }
