"""The code of a stage. One addition compares all the numbers with their limits, since each has a spare top bit."""

from itertools import count, product

from ..assembler import RETURN_TOP, Program
from .reference_general import NUMBERS, RECIPIENT, General
from .reference_search import Flow, Stage, cuts_within, needs_two_lanes
from .reference_space import Axis

HALF = 128  # A second copy of the numbers lies this many bits above the first.


def guard(flow: Flow, stage: Stage) -> Program:
    """Return code that leaves 0 if a call is inside the stage's box.

    A lane that is too low borrows from the next, but it has set its own top bit, so the result is still not 0.
    """
    addend = mask = 0
    for axis in flow.space.axes[:-1]:
        lane = axis.lane(stage.box)
        if lane == axis.full:
            continue
        low, end, top = (lane & -lane).bit_length() - 1, lane.bit_length(), 1 << axis.bits - 1
        addend -= axis.starts[low] << axis.shift
        if axis.is_dense and lane.bit_count() in (1, 2, 4):
            mask |= 2 * top - lane.bit_count() << axis.shift
            continue
        mask |= top << axis.shift
        if end < len(axis.starts):
            shift = axis.shift + HALF * needs_two_lanes(axis, lane)
            addend += top - axis.starts[end] << shift
            mask |= top << shift
    program = _compared(addend, mask)
    return [*program, flow.payee, RECIPIENT, "CALLDATALOAD", "XOR", "OR"] if stage.personal else program


def _compared(addend: int, mask: int) -> Program:
    program: Program = [NUMBERS, "CALLDATALOAD"]
    if mask >> HALF:
        program += [NUMBERS + HALF // 8, "CALLDATALOAD", "OR"]
    addend %= 1 << mask.bit_length()
    if addend:
        program += [addend, "ADD"]
    return [*program, mask, "AND"]


def answer(flow: Flow, stage: Stage, general: General, name: str) -> tuple[Program, bytes]:
    """Return the code that gives the verdict inside a stage's box, and the table, with this name, that it reads."""
    space = flow.space
    rules, otherwise = space.live(flow.rules, stage.box)
    cuts = cuts_within(stage.box, rules)
    if not cuts:
        return [otherwise, *RETURN_TOP], b""
    addend = mask = 0
    parts = []  # for each axis, its cells as pairs of what the code computes and a lane
    for axis in space.axes[:-1]:
        if axis.lane(cuts):
            axis_addend, axis_mask, cells = _cells(axis, axis.lane(stage.box), axis.lane(cuts))
            addend, mask = addend + axis_addend, mask | axis_mask
            parts.append(cells)
        else:
            parts.append([(0, axis.lane(stage.box) << axis.at)])
    numbers = [(sum(it[0] for it in cell), sum(it[1] for it in cell)) for cell in product(*parts)]
    columns = []  # the verdicts for each group of recipients
    for group in range(len(space.recipient.starts)):
        lane = 1 << group if space.recipient.lane(cuts) else space.recipient.lane(stage.box)
        boxes = [box | lane << space.recipient.at for _, box in numbers]
        columns.append(tuple(next((it for rule, it in rules if rule & box == box), otherwise) for box in boxes))
    distinct = list(dict.fromkeys(columns))
    rows = dict(zip((value for value, _ in numbers), zip(*distinct, strict=True), strict=True))
    modulus, slots = _smallest_table(rows)
    index: Program = [modulus, *_compared(addend, mask), "MOD"] if mask else [0]
    table = bytes(verdict for slot in range(modulus) for verdict in slots.get(slot, [0] * len(distinct)))
    if len(distinct) == 1:
        return [1, *index, f"@{name}", "ADD", 31, "CODECOPY", "MSIZE", 0, "RETURN"], table
    # A modulus that is a multiple of the row's length would save this product, but seldom has no collision.
    index += [len(distinct), "MUL", *general.group_code([distinct.index(column) for column in columns]), "ADD"]
    return [1, *index, f"@{name}", "ADD", 63, "CODECOPY", 32, 32, "RETURN"], table


def _cells(axis: Axis, lane: int, cuts: int) -> tuple[int, int, list[tuple[int, int]]]:
    """Return the addend and the mask that tell the cells of an axis apart, and those cells."""
    if axis.is_dense and (axis.bits == 1 or cuts.bit_count() > 1):
        cells = [(value << axis.shift, 1 << value << axis.at) for value in axis.starts if lane >> value & 1]
        return 0, axis.full.bit_length() - 1 << axis.shift, cells
    addend, mask, cells, top = 0, 0, [], 1 << axis.bits - 1
    ends = [index + 1 for index in range(len(axis.starts)) if cuts >> index & 1]
    for end, shift in zip(ends, (axis.shift, axis.shift + HALF)[: len(ends)], strict=True):
        cells.append((mask, (lane & (1 << end) - 1) << axis.at))
        lane &= -1 << end
        addend += top - axis.starts[end] << shift
        mask |= top << shift
    return addend, mask, [*cells, (mask, lane << axis.at)]


def _smallest_table(rows: dict[int, tuple[int, ...]]) -> tuple[int, dict[int, tuple[int, ...]]]:
    """Return the least modulus under which only equal rows share a slot, and the row in each slot."""
    for modulus in count(1):
        slots: dict[int, tuple[int, ...]] = {}
        if all(slots.setdefault(value % modulus, row) == row for value, row in rows.items()):
            break
    return modulus, slots
