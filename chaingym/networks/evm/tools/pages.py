"""Cuts a long answer of `lookup` into pages that each fit one observation."""

import json
from collections.abc import Iterable, Iterator

from chaingym.errors import ToolError
from chaingym.networks.evm.tools.render import Renderer

MORE = "For more, look up"

_LEAST_ROOM = 200
_CONTINUED = "  ..."


def page(render: Renderer, entries: Iterable[str], query: str, number: int, limit: int) -> str:
    """Return one page of at most `limit` characters. If another follows, its last line gives the query for it."""
    hint = f"{MORE} {json.dumps(f'{query} page {number + 1}', ensure_ascii=False)}."
    room = max(limit - len(query) - len(MORE) - 20, _LEAST_ROOM)  # the same for every page, so that they join up
    current, shown = 1, ""
    taken: list[str] = []
    for piece in _pieces(render, entries, room):
        longer = render.with_addresses("\n".join([*taken, piece]))
        if taken and len(longer) > room:
            if current == number:
                return f"{shown}\n{hint}"
            current, taken, longer = current + 1, [], render.with_addresses(piece)
        taken.append(piece)
        shown = longer
    if current < number:
        raise ToolError(f"There is no page {number}. The last is page {current}.")
    return shown


def _pieces(render: Renderer, entries: Iterable[str], room: int) -> Iterator[str]:
    """An entry stays whole if it fits a page. Otherwise it is cut at its lines, and a long line within itself."""
    for entry in entries:
        if len(render.with_addresses(entry)) <= room:
            yield entry
        elif "\n" in entry:
            yield from _pieces(render, entry.split("\n"), room)
        else:
            addresses = len(render.with_addresses(entry)) - len(entry)
            size = max(room - addresses - len(_CONTINUED), _LEAST_ROOM // 2)
            yield entry[:size]
            for start in range(size, len(entry), size):
                yield _CONTINUED + entry[start : start + size]
