"""`ideolens profile`: one result for each author, party or outlet."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from ..corpus.options import ReadOptions
from ..errors import IdeoLensError
from .console import notify, print_json_lines, progress
from .options import By, GpuId, Inputs, Model, Output, with_reading_options

if TYPE_CHECKING:
    from ..analysis.analyzer import Analyzer
    from ..analysis.profile import Profiler
    from ..corpus.read import Corpus

Strategy = Annotated[
    Literal["learned", "mean", "mode", "highest-probability"] | None,
    Option(help="How a cluster's texts are pooled. Default: the pipeline's own."),
]


@with_reading_options
def profile(
    inputs: Inputs,
    reading: ReadOptions,
    by: By = None,
    period: Annotated[
        Literal["year", "month"] | None, Option(help="Group by the date column too.")
    ] = None,
    date_column: Annotated[str, Option(help="The column that --period reads.")] = "date",
    model: Model = None,
    strategy: Strategy = None,
    gold: Annotated[
        Path | None,
        Option(help="A random sample of the corpus's rows that you coded. Corrects the shares."),
    ] = None,
    only: Annotated[
        Literal["traits", "spans"] | None, Option(help="Skip the cost of the other.")
    ] = None,
    output: Output = None,
    gpu_id: GpuId = -1,
) -> None:
    """Add texts up by author, party or any column: traits with intervals, and technique rates."""
    from ..analysis.profile_groups import Grouping
    from ..corpus.atomic import atomic_file, check_output
    from ..corpus.read import Corpus
    from ..corpus.write import JSON_ENDINGS, TABLE_ENDINGS, check_ending, write_rows

    ending = check_ending(output, (*JSON_ENDINGS, *TABLE_ENDINGS, ".html")) if output else None
    grouping = Grouping(by or [], period, date_column)
    # The reader checks that these columns exist, and reports the rows where one is blank.
    reading = replace(reading, by=grouping.columns)
    corpus = Corpus(inputs, reading, notify)
    # The sample is a file of its own, so what describes the corpus's files does not apply.
    coded = replace(reading, labelled=True, format=None, sheet=None, delimiter=None, split=None)
    sample = Corpus([gold], coded, notify) if gold else None
    files = corpus.files + (sample.files if sample else [])
    if output:
        check_output(output, files)

    from ..analysis.analyzer import Analyzer
    from ..analysis.profile import Profiler
    from ..analysis.profile_table import profile_row
    from ..pipeline.aggregator import pooler_of
    from ..report.collect import Collector
    from ..report.page import render_profile

    analyzer = Analyzer(model, only=only, gpu_id=gpu_id)
    profiler = Profiler(
        grouping,
        pooler_of(analyzer.nlp, strategy),
        model=analyzer.name,
        traits={} if only == "spans" else analyzer.traits,
        span_labels=[] if only == "traits" else analyzer.span_labels,
    )
    if sample:
        coded.known_traits = list(profiler.layout.classes)
        _add_sample(profiler, analyzer, sample)
    seen = Collector(date_column if period else None)
    records = (record for record in corpus if record.cluster is not None)
    for record, result in progress(
        analyzer.results(records), "Profiling", fraction=corpus.fraction_read
    ):
        group = profiler.add(record, result)
        if ending == ".html":
            seen.add(record, result, group)
    profiles = list(profiler.profiles())
    _report_on_sample(profiler, profiles)

    if output is None:
        _print(profiles)
        return
    if ending == ".html":
        with atomic_file(output, files) as partial:
            partial.write_text(render_profile(profiles, seen), encoding="utf-8")
    elif ending in JSON_ENDINGS:
        write_rows(profiles, output, files)
    else:
        write_rows((profile_row(p, profiler.layout.classes) for p in profiles), output, files)
    notify(f"Wrote {len(profiles):,} profile(s) to {output}")


def _add_sample(profiler: "Profiler", analyzer: "Analyzer", sample: "Corpus") -> None:
    traits = profiler.layout.classes
    records = [record for record in sample if record.traits.keys() & traits.keys()]
    if not records:
        raise IdeoLensError(
            f"{sample.files[0]} (--gold): has codes for none of the traits being profiled "
            f"({', '.join(traits) or 'there are none'}); name its column after the trait"
        )
    for record, result in progress(analyzer.results(records), "Coded sample", total=len(records)):
        profiler.add_coded(record, result)


def _report_on_sample(profiler: "Profiler", profiles: list[dict[str, Any]]) -> None:
    from ..analysis.profile_traits import MIN_CODED

    if profiler.n_coded_outside:
        notify(f"--gold: left out {profiler.n_coded_outside:,} text(s) of no group in the corpus")
    for trait in sorted(profiler.coded_traits):
        if ids := [p["id"] for p in profiles if p["traits"][trait]["corrected"] is None]:
            notify(
                f"--gold: {trait} is not corrected in {len(ids):,} group(s), such as {ids[0]!r}, "
                f"that have fewer than {MIN_CODED} coded texts in scope"
            )


def _print(profiles: list[dict[str, Any]]) -> None:
    from ..report.terminal import format_profile

    if sys.stdout.isatty():
        print("\n\n".join(format_profile(profile, colour=True) for profile in profiles))
    else:
        print_json_lines(profiles)
