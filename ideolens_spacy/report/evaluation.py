"""The page of `ideolens evaluate`: where a model is right, and where it goes wrong."""

from typing import Any

from .charts import reliability_chart
from .document import CHART_SCRIPTS, render

SPAN_SECTIONS = {"spans": "Persuasion spans", "paragraphs": "Techniques by paragraph"}


def render_evaluation(scores: dict[str, Any]) -> str:
    traits = scores.get("traits", {})
    spans = {title: scores[key] for key, title in SPAN_SECTIONS.items() if key in scores}
    has_charts = any(part.get("calibration") for part in (*traits.values(), *spans.values()))
    return render(
        "evaluation.html",
        CHART_SCRIPTS if has_charts else (),
        scores=scores,
        traits=traits,
        spans=spans,
        baseline=scores.get("baseline", {}),
        reliability_chart=reliability_chart,
        classes_in=_classes_in,
    )


def _classes_in(confusion: dict[str, dict[str, int]]) -> list[str]:
    return sorted({*confusion, *(predicted for row in confusion.values() for predicted in row)})
