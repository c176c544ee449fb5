"""Finds and loads the pipeline that `--model` names."""

import hashlib
from pathlib import Path

import spacy
import srsly
from spacy.language import Language

from .. import bundled
from ..errors import IdeoLensError
from ..models.torch_support import use_gpu
from ..pipeline.saving import FORMAT_KEY, check_format


def load_pipeline(model: str | None, gpu_id: int = -1) -> Language:
    use_gpu(gpu_id)
    model = model or "default"
    if model in bundled.NAMES:
        return bundled.load_bundled(model)
    for folder in (Path(model), Path(model, "model-best")):
        if (folder / "meta.json").is_file() and (folder / "config.cfg").is_file():
            check_format(srsly.read_json(folder / "meta.json").get(FORMAT_KEY, 0))
            return spacy.load(folder)
    if model == "ideolens_spacy" or model in spacy.util.get_installed_models():
        return spacy.load(model)
    raise IdeoLensError(
        f"--model {model}: this is no pipeline folder, no installed pipeline package and not `fast`"
    )


def fingerprint(nlp: Language) -> str:
    """Changes when any file of the pipeline does."""
    digest = hashlib.sha256()
    for file in sorted(path for path in Path(nlp.path).rglob("*") if path.is_file()):
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
