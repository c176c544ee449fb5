"""Finds the configs that come with the package."""

from importlib.resources import files
from pathlib import Path

from ..errors import IdeoLensError


def find_config(name: str) -> Path:
    """A file's path, or the name of a config in configs/."""
    if Path(name).is_file():
        return Path(name)
    bundled = {
        item.name.removesuffix(".cfg"): Path(str(item))
        for item in files("ideolens_spacy.configs").iterdir()
        if item.name.endswith(".cfg")
    }
    if Path(name).stem not in bundled or Path(name).parent.name not in ("", "configs"):
        raise IdeoLensError(
            f"--config {name}: no such file, nor one of {', '.join(sorted(bundled))}"
        )
    return bundled[Path(name).stem]
