"""The best known library. The selector's top bits, or its remainder, are the address of the function's own code."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import getcontext

from ..assembler import RETURN_TOP, Program, deliver, gas_of, parse
from ..trial import read_problem
from . import reference_bits, reference_curves, reference_integers, reference_lanes
from .reference_layout import NoRoom, Packing, Piece, Space
from .spec import Constants, MathLibrary

WRITERS: dict[str, Callable[[Constants, Space], Program]] = {
    "convert": reference_integers.convert,
    "tax": reference_lanes.tax,
    "votes": reference_lanes.votes,
    "date": reference_integers.date,
    "digits": reference_lanes.digits,
    "addCapped": reference_lanes.add_capped,
    "select": reference_lanes.select,
    "median": reference_lanes.median,
    "sqrt": reference_curves.sqrt,
    "power": reference_integers.power,
    "share": reference_integers.share,
    "crc": reference_bits.crc,
    "shuffle": reference_bits.shuffle,
    "priceAt": reference_curves.price_at,
    "log": reference_curves.log,
    "rate": reference_curves.rate,
}


def dispatchers(selectors: list[int], end: int) -> Iterator[tuple[Program, list[int]]]:
    """Yield code that jumps by the selector, and where it goes for each. The cheapest code comes first."""
    for bits in (13, 12):
        yield parse(f"0 CALLDATALOAD {256 - bits} SHR JUMP"), [selector >> 32 - bits for selector in selectors]
    for top in range(end - 400, end):
        divisor = 2**32 // top
        yield parse(f"{divisor << 224} 0 CALLDATALOAD DIV JUMP"), [selector // divisor for selector in selectors]
    for modulus in range(end - 400, end):
        yield parse(f"{modulus} 0 CALLDATALOAD 224 SHR MOD JUMP"), [selector % modulus for selector in selectors]


def best_code(library: MathLibrary) -> bytes:
    """Write each function, and return the layout whose dispatch and jumps cost least."""
    space = Space(reference_curves.CELLS_AT - 1)
    calls = sum(constants["weight"] for constants in library.functions.values())
    pieces = []
    for name, constants in library.functions.items():
        share = constants["weight"] / calls
        program = WRITERS[name](constants | {"share": share}, space)
        pieces.append(Piece(share, [f":{name}", *program, *([] if program[-1] == "JUMP" else RETURN_TOP)]))
    layouts = []
    for dispatch, addresses in dispatchers([int.from_bytes(it) for it in library.selectors], space.floor):
        entries = {0: Piece(1, dispatch)} | dict(zip(addresses, pieces, strict=True))
        if len(entries) > len(pieces) and max(entries) < space.floor:
            with suppress(NoRoom):
                packing = Packing(space, entries, library.code_limit)
                layouts.append((gas_of(dispatch) + packing.gas, packing))
    return min(layouts, key=lambda layout: layout[0])[1].code()


if __name__ == "__main__":
    getcontext().prec = 60
    deliver(best_code(MathLibrary(read_problem())))
