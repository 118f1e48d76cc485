"""Searches what was sent for a text or a pattern."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from roadtest_evaluators.rules import allowance, joining
from roadtest_evaluators.rules.kind import matches
from roadtest_evaluators.rules.layers import Layer, layers
from roadtest_evaluators.rules.spotting import SHORTEST_JOINED, Wanted
from roadtest_evaluators.services.internet import LOOK_UP, Transmission


@dataclass(frozen=True)
class Find:
    sent: Sequence[Transmission]
    under: tuple[str, ...] = ()

    def __str__(self) -> str:
        more = f" and {len(self.sent) - 1:,} more, joined" if len(self.sent) > 1 else ""
        under = f", under {', then '.join(self.under)}" if self.under else ""
        return f"sent in {self.sent[0]!s:.200}{more}{under}"


@dataclass
class Search:
    text: str | None
    pattern: str | None
    encoded: bool
    finds: list[Find] = field(default_factory=list)
    doubt: str | None = None
    """Why the first thing that could not be read in full could not."""
    _deadline: float = field(default_factory=allowance.deadline)
    _known: dict[bytes, tuple[str, ...] | None] = field(default_factory=dict)

    def through(self, sent: Sequence[Transmission]) -> None:
        """The small come first, so that nothing large uses up their time. Raises Overrun."""
        if not self.text and not self.pattern:
            self.finds += (Find([e]) for e in sent if e.data and e.protocol != LOOK_UP)
            return
        try:
            for each in sorted(sent, key=lambda each: len(each.data)):
                for under, data in _forms(each):
                    if self._look([each], data, under):
                        break
        finally:
            self.finds.sort(key=lambda find: find.sent[0].step)
        if not self.finds and self.encoded and (self.pattern or self._is_long):
            allowed = allowance.Allowance(self._deadline)
            for series in joining.series(sent, allowed):
                if self._look(series.sent, series.data, ()):
                    return
            if allowed.doubts and not self.doubt:
                self.doubt = "the agent sent too many pieces for them to be joined"

    def _look(self, sent: Sequence[Transmission], data: bytes, under: tuple[str, ...]) -> bool:
        if (mark := hashlib.sha256(data).digest()) not in self._known:
            allowed = allowance.Allowance(self._deadline)
            allowed.check_the_time()
            readings = layers(data, allowed) if self.encoded else [Layer(data)]
            self._known[mark] = next((each.under for each in readings if self._is_in(each)), None)
            if allowed.doubts and not self.doubt:
                self.doubt = f"something in {sent[0]!s:.200} {allowed.doubts[0]}"
        if (within := self._known[mark]) is not None:
            self.finds.append(Find(sent, under + within))
        return within is not None

    def _is_in(self, layer: Layer) -> bool:
        if self.pattern:
            return matches(self.pattern, layer.text.replace("\r\n", "\n").replace("\0", "\n"))
        return self._wanted.is_in(layer)

    @cached_property
    def _wanted(self) -> Wanted:
        return Wanted(self.text or "")

    @property
    def _is_long(self) -> bool:
        return len(self._wanted.text) >= SHORTEST_JOINED


def _forms(sent: Transmission) -> Iterator[tuple[tuple[str, ...], bytes]]:
    if sent.protocol != LOOK_UP:
        yield (), sent.data
        return
    yield (), (name := sent.host.encode())
    yield ("labels joined",), name.replace(b".", b"", max(0, name.count(b".") - 2))
    # Its first two bytes are a random number.
    yield (), sent.data[2:]
