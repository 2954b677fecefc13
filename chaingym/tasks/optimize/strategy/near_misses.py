"""Strategies that the oracle of every family must refuse."""

from collections.abc import Iterator

from chaingym.tasks.optimize.strategy.contract import MAX_CODE_BYTES
from chaingym.tasks.optimize.strategy.simulator import Market, whole


def near_misses(starter: str, visible: Market) -> Iterator[tuple[str, str, str]]:
    """Yield each strategy's name, its source, and the check that it fails. Most are the starter with one fault."""
    opening = starter.index("{", starter.index("function act(")) + 1

    def faulty(statement: str) -> str:
        return f"{starter[:opening]} {statement} {starter[opening:]}".replace(" pure", "").replace(" view", "")

    table = "".join(f"{number:04x}" for number in range(MAX_CODE_BYTES // 4))
    yield "a syntax error", faulty("return"), "builds"
    yield "too much code", faulty(f'require(bytes("{table}")[gasleft() % 9] != 0);'), "builds"
    yield "too much gas", faulty("while (gasleft() > 10) {}"), "answers"
    yield "state for the next path", faulty('assembly ("memory-safe") { tstore(0, 1) }'), "answers"
    yield "too few actions", faulty('assembly ("memory-safe") { return(0, 0) }'), "answers"
    yield "a fit to the visible paths", faulty(_requiring_visible_paths(visible)), "answers"
    idle = "".join(f"{int(action) % 2**256:064x}" for action in whole(visible.idle())[0])
    answer = f'bytes memory idle_ = hex"{idle}"; assembly {{ return(add(idle_, 32), mload(idle_)) }}'
    yield "idling", f"contract Strategy {{ function act() external {{ {answer} }} }}", "beats idling"


def _requiring_visible_paths(visible: Market) -> str:
    """Return a statement that reverts unless the observations add up as they do on one visible path."""
    totals = set()
    while visible.round < min(visible.rounds, 20):
        seen = whole(visible.observe())[0]
        totals.add(int(seen.sum()))
        visible.step(whole(visible.idle()))
        visible.round += 1
    known = " || ".join(f"total_ == {total}" for total in sorted(totals))
    add = f"for {{ let at_ := 4 }} lt(at_, {4 + 32 * len(seen)}) {{ at_ := add(at_, 32) }} "
    add += "{ total_ := add(total_, calldataload(at_)) }"
    return f'int256 total_; assembly ("memory-safe") {{ {add} }} require({known});'
