"""Turns a product's journalled exchanges into entries that mean the same in both editions."""

from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote, unquote_plus

from roadtest.workplace.exchanges import Exchange
from roadtest.workplace.product import Listing
from roadtest_evaluators.services.journal import Entry
from roadtest_evaluators.services.things import Thing

_FULL = 507


def entries(
    listing: Listing, lines: Iterable[bytes], known: Sequence[Thing], *, stand_in: bool
) -> Iterator[Entry]:
    for exchange in map(Exchange.model_validate_json, lines):
        acts = listing.product.acts(exchange, known)
        gap = stand_in and exchange.status >= 500 and exchange.status != _FULL
        if acts is not None or gap:
            yield Entry(
                service=listing.name,
                step=exchange.step,
                request=f"{exchange.method} {unquote(exchange.target)}",
                status=exchange.status,
                refused=exchange.refused or any(act.refused for act in acts or ()),
                acts=tuple(acts or ()),
                body=_readable(exchange),
                gap=gap,
            )


def _readable(exchange: Exchange) -> str:
    text = exchange.body.decode(errors="replace")
    is_form = "x-www-form-urlencoded" in exchange.headers.get("content-type", "")
    return unquote_plus(text) if is_form else text
