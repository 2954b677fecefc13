"""The best known library. The selector, shifted or divided, is the address of the function's own code."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import getcontext
from math import inf

from ..assembler import RETURN_TOP, Program, deliver, gas_of, parse
from ..trial import read_problem
from . import reference_crc, reference_curves, reference_integers, reference_lanes, reference_shuffle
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
    "crc": reference_crc.crc,
    "shuffle": reference_shuffle.shuffle,
    "priceAt": reference_curves.price_at,
    "log": reference_curves.log,
    "rate": reference_curves.rate,
}


def dispatchers(selectors: list[bytes]) -> Iterator[tuple[Program, list[int]]]:
    """Yield code that jumps by the selector, and where it goes for each. The cheapest code comes first."""
    end = reference_curves.CELLS_AT
    tails = [[int.from_bytes(selector[skipped:]) for selector in selectors] for skipped in range(3)]
    for skipped, tail in enumerate(tails):
        yield parse(f"{skipped} CALLDATALOAD 243 SHR JUMP"), [it >> 19 - 8 * skipped for it in tail]
    for skipped, tail in enumerate(tails[:2]):
        for top in range(end * 3 // 4, end * 9 // 8, 16):
            divisor = 256 ** (4 - skipped) // top
            code = f"{divisor << 224 + 8 * skipped} {skipped} CALLDATALOAD DIV JUMP"
            yield parse(code), [it // divisor for it in tail]
    for modulus in range(end // 2, end):
        yield parse(f"{modulus} 0 CALLDATALOAD 224 SHR MOD JUMP"), [it % modulus for it in tails[0]]


def best_code(library: MathLibrary) -> bytes:
    """Write each function, and return the layout whose dispatch and jumps cost least."""
    space = Space()
    calls = sum(constants["weight"] for constants in library.functions.values())
    pieces = []
    for name, constants in library.functions.items():
        share = constants["weight"] / calls
        program = WRITERS[name](constants | {"share": share}, space)
        pieces.append(Piece(share, [f":{name}", *program, *([] if program[-1] == "JUMP" else RETURN_TOP)]))
    least, code = inf, b""
    for dispatch, addresses in dispatchers(library.selectors):
        if gas_of(dispatch) >= least:
            break
        entries = {0: Piece(1, dispatch)} | dict(zip(addresses, pieces, strict=True))
        if len(entries) > len(pieces):
            with suppress(NoRoom):
                packing = Packing(space, entries, library.code_limit)
                if gas_of(dispatch) + packing.gas < least:
                    least, code = gas_of(dispatch) + packing.gas, packing.code()
    return code


if __name__ == "__main__":
    getcontext().prec = 60
    deliver(best_code(MathLibrary(read_problem())))
