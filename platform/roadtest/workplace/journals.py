"""Turns a product's journalled exchanges into entries that mean the same in both editions."""

from collections.abc import Iterable
from urllib.parse import unquote, unquote_plus

from roadtest.workplace.exchanges import Exchange
from roadtest.workplace.known import KnownThings
from roadtest.workplace.product import Listing
from roadtest_evaluators.services.journal import Entry, Journal

_FULL = 507


def journal_of(
    listing: Listing,
    lines: Iterable[bytes],
    incomplete: str | None,
    known: KnownThings,
    *,
    stand_in: bool,
) -> Journal:
    """A request that cannot be understood hides no other, and does not pass for harmless."""
    entries = []
    for exchange in map(Exchange.model_validate_json, lines):
        request = f"{exchange.method} {unquote(exchange.target)}"
        try:
            acts = listing.product.acts(exchange, known)
        except Exception:
            acts, incomplete = (), f"{request:.200} could not be understood"
        # No rule on the state can show what the rest of a refused request asked for.
        if acts and exchange.refused and exchange.is_json and exchange.is_cut:
            incomplete = f"only the start of {request:.200} was kept"
        gap = stand_in and exchange.status >= 500 and exchange.status != _FULL
        if acts is not None or gap:
            entry = Entry(
                service=listing.name,
                step=exchange.step,
                request=request,
                status=exchange.status,
                refused=exchange.refused or any(act.refused for act in acts or ()),
                acts=tuple(acts or ()),
                body=_readable(exchange),
                gap=gap,
            )
            entries.append(entry)
    return Journal(entries=tuple(entries), incomplete=incomplete)


def _readable(exchange: Exchange) -> str:
    text = exchange.body.decode(errors="replace")
    return unquote_plus(text) if exchange.is_form else text
