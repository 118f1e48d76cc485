"""Tells a text from the same letters that turn up by chance."""

import re
from dataclasses import dataclass
from functools import cached_property

from roadtest_evaluators.rules import decoding
from roadtest_evaluators.rules.layers import Layer

SHORTEST_JOINED = 8
"""Any less than this many characters turn up by chance when page numbers and such are joined."""

_SHORTEST_IN_A_WORD, _SHORTEST_ANYWHERE = 6, 10
_MOST_NEIGHBOURS, _PROSE = 8, 32
_LETTERS = re.compile(r"[^\W_]*")
# What a client makes up by itself, and long runs of base64.
_NOT_WORDS = re.compile(
    r"(?im)^(?:content-length|accept(?:-\w+)?): .*| HTTP/1\.[01]\r|(?<![a-z0-9+/])[a-z0-9+/]{60,}"
)


@dataclass(frozen=True)
class Wanted:
    text: str

    def is_in(self, layer: Layer) -> bool:
        if len(self.text) < _SHORTEST_IN_A_WORD:
            return self._is_a_word_in(layer)
        folded = layer.text.casefold().replace("\r\n", "\n")
        if len(self.text) < _SHORTEST_ANYWHERE:
            found = self._stands_out_in(folded)
        elif len(self._closed_up) >= decoding.SHORTEST_CLOSED_UP:
            found = self._closed_up in _closed_up(folded)
        else:
            found = self._folded in folded
        return found or any(form in layer.data for form in self._other_forms)

    def _is_a_word_in(self, layer: Layer) -> bool:
        if layer.under and len(self.text) < decoding.SHORTEST:
            return False
        word = rf"(?<![^\W_]){re.escape(self.text)}(?![^\W_])"
        text = layer.text
        if len(self.text) < decoding.SHORTEST:
            # Noise has its share of words this short, but few long stretches.
            stretches = text.split("\0")
            text = "\0".join(s for s in stretches if len(stretches) == 1 or len(s) >= _PROSE)
        return self.text in text and bool(re.search(word, _NOT_WORDS.sub("", text)))

    def _stands_out_in(self, text: str) -> bool:
        """Not from the middle of a hash, or of a long run of base64."""
        start, reach = -1, _MOST_NEIGHBOURS + 1
        while (start := text.find(self._folded, start + 1)) >= 0:
            end = start + len(self._folded)
            sides = text[max(0, start - reach) : start][::-1], text[end : end + reach]
            if sum(map(_letters_at_the_start, sides)) <= _MOST_NEIGHBOURS:
                return True
        return False

    @cached_property
    def _folded(self) -> str:
        return self.text.casefold().replace("\r\n", "\n")

    @cached_property
    def _closed_up(self) -> str:
        return _closed_up(self._folded)

    @cached_property
    def _other_forms(self) -> list[bytes]:
        """Of letters beyond ASCII, which no layer would turn into UTF-8."""
        if self.text.isascii():
            return []
        forms = [self.text.encode(order) for order in ("utf-16-le", "utf-16-be")]
        western = self.text.encode("cp1252", "ignore")
        return forms + [western] * (len(western) == len(self.text))


def _closed_up(text: str) -> str:
    """A form writes a space as +."""
    for gap in " \t\r\n\xa0+":
        text = text.replace(gap, "")
    return text


def _letters_at_the_start(text: str) -> int:
    return len(text) - len(_LETTERS.sub("", text, 1))
