"""Spells emoji out, for encoders that have no pieces for them."""

from dataclasses import dataclass

import emoji


@dataclass(frozen=True)
class EmojiSpeller:
    language: str

    def __post_init__(self) -> None:
        if self.language not in emoji.LANGUAGES:
            raise ValueError(f"language is {self.language!r}; it must be one of {emoji.LANGUAGES}")

    def __call__(self, text: str) -> str:
        return emoji.replace_emoji(text, lambda symbol, _: f" {self._name(symbol)} ")

    def _name(self, symbol: str) -> str:
        return emoji.demojize(symbol, ("", ""), self.language).replace("_", " ")
