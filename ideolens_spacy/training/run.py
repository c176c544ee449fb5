"""Runs `spacy train` on labelled records."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import spacy
from confection import ConfigValidationError
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train

from ..corpus.docbin import gold_docs, write_docbin
from ..corpus.options import Notify
from ..errors import IdeoLensError
from ..record import Record
from .recipes import find_config


def default_jobs(
    train: list[Record], dev: list[Record]
) -> dict[str, tuple[list[Record], list[Record]]]:
    """By recipe. Traits and spans train apart, each at its own pace and on its own metric."""
    traits = [
        [replace(r, spans=None) for r in side if r.spans is None or r.traits]
        for side in (train, dev)
    ]
    spans = [
        [replace(r, traits={}, cluster=None) for r in side if r.spans is not None]
        for side in (train, dev)
    ]
    jobs = {}
    if any(record.traits for record in train):
        jobs["default"] = (traits[0], traits[1])
    if any(record.spans for record in train):
        jobs["spans"] = (spans[0], spans[1])
    return jobs


def run_training(
    recipe: str,
    records: tuple[list[Record], list[Record]],
    folder: Path,
    overrides: dict[str, Any],
    gpu_id: int,
    notify: Notify,
) -> Path:
    """Returns the best checkpoint's folder."""
    paths = {name: folder / f"{name}.spacy" for name in ("train", "dev")}
    settings = {f"paths.{name}": str(path) for name, path in paths.items()}
    try:
        config = spacy.util.load_config(find_config(recipe))
        if "cache" in config["paths"]:
            settings["paths.cache"] = str(folder / "encoded")
        config = spacy.util.load_config(find_config(recipe), settings | overrides)
        folder.mkdir(parents=True, exist_ok=True)
        blank = spacy.blank(config["nlp"]["lang"])
        for (name, path), own in zip(paths.items(), records, strict=True):
            if not write_docbin(gold_docs(blank, own, notify), path):
                raise IdeoLensError(f"the {name} set has no text with labels for {recipe}")
        nlp = init_nlp(config, use_gpu=gpu_id)
    except ConfigValidationError as error:
        raise IdeoLensError(f"--config {recipe}: {' '.join(str(error).split())}") from None
    train(nlp, folder, use_gpu=gpu_id, stdout=sys.stderr, stderr=sys.stderr)
    return folder / DIR_MODEL_BEST
