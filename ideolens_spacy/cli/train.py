"""`ideolens train`: labelled files to a loadable pipeline."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..corpus.options import ReadOptions
from ..errors import IdeoLensError
from .console import notify, progress
from .options import By, GpuId, Inputs, Traits, names, with_reading_options


@with_reading_options
def train(
    inputs: Inputs,
    reading: ReadOptions,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the pipeline.")],
    dev: Annotated[
        list[str] | None, Option(help="Held-out data. Without it, some speakers are held out.")
    ] = None,
    traits: Traits = None,
    by: By = None,
    config: Annotated[str | None, Option(help="A recipe's name, or a config file.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", help="Change the config: SECTION.KEY=VALUE.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Train a pipeline on your own labels."""
    from ..corpus.atomic import atomic_folder, work_path
    from ..corpus.read import Corpus

    overrides = dict(map(_setting, settings or []))
    if output.exists() and not _is_replaceable(output):
        raise IdeoLensError(f"--output {output} exists and is not a pipeline; name another folder")
    options = replace(
        reading, labelled=True, traits=names(traits), by=by or [], preferred_splits=("train",)
    )
    corpora = [Corpus(inputs, options, notify)]
    if dev:
        dev_options = replace(options, split=None, preferred_splits=("dev", "test"))
        corpora.append(Corpus(dev, dev_options, notify))
    files = [file for corpus in corpora for file in corpus.files]
    with atomic_folder(output, files) as partial:
        records = [list(progress(c, "Reading", fraction=c.fraction_read)) for c in corpora]

        from ..corpus.docbin import check_classes
        from ..models.torch_support import use_gpu
        from ..training.assemble import assemble
        from ..training.run import default_jobs, run_training
        from ..training.split import split

        if not any(record.traits or record.spans for record in records[0]):
            raise IdeoLensError(f"{inputs[0]}: no text has a label; name the columns with --traits")
        check_classes(records[0])
        use_gpu(gpu_id)
        sides = (records[0], records[1]) if dev else split(records[0])
        notify(f"Training on {len(sides[0]):,} texts, and checking on {len(sides[1]):,}")
        work = work_path(output, "training")
        notify(f"If this is interrupted, {work} keeps the best checkpoint and what was encoded")
        checkpoints = [
            run_training(recipe, own, work / Path(recipe).stem, overrides, gpu_id, notify)
            for recipe, own in ({config: sides} if config else default_jobs(*sides)).items()
        ]
        name = re.sub(r"\W", "_", output.resolve().name.lower(), flags=re.ASCII)
        assemble(checkpoints, name).to_disk(partial)
    shutil.rmtree(work)
    notify(f"Saved the pipeline to {output}")


def _is_replaceable(folder: Path) -> bool:
    is_pipeline = (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()
    return folder.is_dir() and (is_pipeline or not any(folder.iterdir()))


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals or "." not in key:
        raise IdeoLensError(f"--set {text}: write SECTION.KEY=VALUE, such as training.seed=1")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value
