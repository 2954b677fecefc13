"""The patterns that the reference knows. A call is a head, which gives three words, and a body, which gives five.

A pattern is written once, in Python's syntax with the EVM's arithmetic, and is compiled into both programs.
`mem[a]` and `code[a]` are words of memory and of the tables. `own(j)` is word j of this call, `old(j)` is that of the
sender's last call, and `past(n, j)` is that of the call n bytes earlier. Only the encoder solves for fields, so only
their expressions may use `new(j)`, the true word, and the functions in reference_encoder.yul.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .reference_tables import (
    ADDRESSES,
    FEEDS,
    GROWTH,
    LOT_SIZES,
    MARKET,
    NOW,
    NUMBER,
    POOLS,
    PRICES,
    ROUND_LOTS,
    STEP,
    STEP_BIAS,
    USER,
    lanes,
)
from .traffic import ALIAS_OFFSET, FULL_RANGE, SELECTORS, WEEK

Fields = dict[str, tuple[int, str]]  # each one's number of bits, and how the encoder finds its value

NEAR = 4  # A sender's last call needs no field when it is at most this many calls back.
# The bits of a user's index and of its nonce's drift. Each sum fills the last byte of some body.
USER_WIDTHS = ((8, 0), (6, 2), (7, 1), (6, 0), (10, 2), (10, 3), (10, 6))
ROW = {"row": "token * 32"}
ADDRESS, LOT, PRICE = f"mem[row + {ADDRESSES}]", f"mem[row + {LOT_SIZES}]", f"mem[row + {PRICES}]"
TOKEN: Fields = {"token": (4, "first_token()")}
ONE_TOKEN, ONE_LOT = f"mem[token * 32 + {ADDRESSES}]", f"mem[token * 32 + {LOT_SIZES}]"


@dataclass(frozen=True, eq=False)
class Step:
    """A pattern. Its `lets` are worked out before its words, and its `registers` are written after them."""

    words: list[str]
    fields: Fields = field(default_factory=dict)
    lets: dict[str, str] = field(default_factory=dict)
    registers: dict[int, str] = field(default_factory=dict)
    key: int = 0  # A body is tried on the calls that have its key: their selector, plus 1 for a salary.

    @property
    def bits(self) -> int:
        """The size of its fields."""
        return sum(bits for bits, _ in self.fields.values())

    @property
    def follows(self) -> bool:
        """Whether it reads the sender's last call."""
        return "old(" in str((self.words, self.fields, self.lets, self.registers))


def heads(problem: dict[str, Any]) -> dict[str, list[Step]]:
    """Return the heads for each kind of sender. The last of each kind is the widest."""
    again = ["old(0)", "old(1) + 1", "old(2)"]
    near = [Step(again, lets={"back": str(256 * distance)}) for distance in range(1, NEAR + 1)]
    far = Step(again, {"distance": (8, "parent() // 256")}, {"back": "distance * 256"})
    users = []
    nonce, deadline = f"(mem[{USER + 2}] & 65535)", f"(mem[{USER + 4}] & 65535) + mem[{NOW}]"
    for index_bits, drift_bits in USER_WIDTHS:
        fields = {"index": (index_bits, "user_of(new(0))")}
        if drift_bits:
            fields["drift"] = (drift_bits, "new(1) - nonce_of(index)")
        users.append(Step(["user(index)", f"{nonce} + drift" if drift_bits else nonce, deadline], fields))
    words = ["wallet(index)", "nonce", f"mem[{NOW}] + {problem['wallet_patience']}"]
    wallets = [Step(words, {"index": (11, "wallet_of(new(0))"), "nonce": (bits, "new(1)")}) for bits in (2, 3, 5)]
    fields = {"sender": (160, "new(0)"), "nonce": (16, "new(1)"), "minutes": (6, f"(new(2) - mem[{NOW}]) // 60")}
    stranger = Step(["sender", "nonce", f"mem[{NOW}] + minutes * 60"], fields)
    return {"again": [*near, far], "user": users, "wallet": wallets, "stranger": [stranger]}


def bodies(problem: dict[str, Any]) -> list[Step]:
    """Return a blank body, and then each function's bodies in the order in which the encoder tries them."""
    found = [*_transfers(), *_salaries(), *_swaps(problem), *_orders(problem), *_withdrawals(problem)]
    found += [*_positions(), *_feeds()]
    return [Step(["0"] * 5), *sorted(found, key=lambda step: (step.key, step.bits))]


def _body(function: str, arguments: list[str], fields: Fields | None = None, **rest: Any) -> Step:
    selector = SELECTORS["transfer" if function == "salary" else function]
    repeats = function in ("place", "salary") and arguments[0] == "old(4)"
    words = ["old(3)" if repeats else str(selector), *arguments]
    return Step(words, fields or {}, key=selector + (function == "salary"), **rest)


def _lots(lots: str) -> Iterator[tuple[Fields, str]]:
    """Yield the fields and the value of a short and a long form of the round number that `lots` finds."""
    yield {"round": (4, f"round_of({lots})")}, f"mem[round * 32 + {ROUND_LOTS}]"
    power = f"mem[power * 32 + {ROUND_LOTS}]"
    yield {"power": (2, f"power_of({lots})"), "digits": (10, f"({lots}) // {power}")}, f"digits * {power}"


def _lane(values: list[int], index: str) -> str:
    return f"({lanes(values)} >> {index} * 16 & 65535)"


def _transfers() -> Iterator[Step]:
    yield _body("transfer", ["old(4)", "deposit(own(0))", "old(6)", "0"])
    for (fields, lots), user_bits in zip(_lots(f"new(6) // {ONE_LOT}"), (8, 10), strict=True):
        recipients: dict[str, Fields] = {
            "deposit(own(0))": {},
            "user(to)": {"to": (user_bits, "user_of(new(5))")},
            "wallet(to)": {"to": (11, "wallet_of(new(5))")},
        }
        for recipient, more in recipients.items():
            yield _body("transfer", [ADDRESS, recipient, f"{lots} * {LOT}", "0"], TOKEN | fields | more, lets=ROW)


def _salaries() -> Iterator[Step]:
    """A memo's digits need no division when they do not carry."""
    zeros = int.from_bytes(b"Salary #0000")
    memo = f"n + 246 * (n // 10) + {246 << 8} * (n // 100) + {246 << 16} * (n // 1000) + {zeros} << 160"
    keep = {NUMBER: "n"}
    for gap in (1, 2):
        arguments = ["old(4)", "wallet(n)", "old(6)", f"old(7) + {gap << 160}"]
        yield _body("salary", arguments, lets={"n": f"mem[{NUMBER}] + {gap}"}, registers=keep)
    short, long = _lots(f"new(6) // {ONE_LOT}")
    arguments = ["old(4)", "wallet(n)", f"{short[1]} * {ONE_LOT}", f"old(7) + {1 << 160}"]
    yield _body("salary", arguments, TOKEN | short[0], lets={"n": f"mem[{NUMBER}] + 1"}, registers=keep)
    first: Fields = {"first": (11, "wallet_of(new(5))")}
    for fields, lots in (short, long):
        arguments = [ADDRESS, "wallet(n)", f"{lots} * {LOT}", memo]
        yield _body("salary", arguments, TOKEN | fields | first, lets=ROW | {"n": "first"}, registers=keep)


def _swaps(problem: dict[str, Any]) -> Iterator[Step]:
    dollar, dollar_lot = str(problem["tokens"][0]["address"]), problem["tokens"][0]["lot"]
    keeps = [10_000 - slippage for slippage in problem["slippages"]]
    yield _body("approve", [ONE_TOKEN, str(problem["router"]), "~0", "0"], TOKEN)
    for fields, lots in _lots(f"new(6) // {ONE_LOT}"):
        for spender in (problem["router"], problem["bridge"]):
            yield _body("approve", [ADDRESS, str(spender), f"{lots} * {LOT}", "0"], TOKEN | fields, lets=ROW)
    for buys in (False, True):
        market: Fields = {"token": (4, f"token_of(new({4 + buys}))")}
        rate = f"{LOT} // {PRICE}" if buys else f"{PRICE} // {LOT}"
        fair = f"new(6) * {rate}".replace("row", "token * 32")
        slip: Fields = {"slip": (2, f"lane_of({lanes(keeps)}, (new(7) * 10000 - 1) // ({fair}) + 1)")}
        least = f"own(6) * {rate} * {_lane(keeps, 'slip')} // 10000"
        pair = [dollar, ADDRESS] if buys else [ADDRESS, dollar]
        yield _body("swap", [*pair, "old(6)", least], market | slip, lets=ROW)
        for fields, lots in _lots(f"new(6) // {dollar_lot if buys else ONE_LOT}"):
            amount = f"{lots} * {dollar_lot if buys else LOT}"
            yield _body("swap", [*pair, amount, least], market | fields | slip, lets=ROW)


def _orders(problem: dict[str, Any]) -> Iterator[Step]:
    steps = [STEP_BIAS + sign * step for sign in (1, -1) for step in problem["steps"]]
    step = {"step": f"{_lane(steps, 'stride')} - {STEP_BIAS}"}
    away = f"new(6) - mem[token * 32 + {PRICES}] + {STEP_BIAS}"
    stride: Fields = {"stride": (3, f"lane_of({lanes(steps)}, {away})")}
    rung = ["old(4)", "old(5)", f"old(6) + mem[{STEP}]"]
    yield _body("place", [*rung, "old(7)"])
    yield _body("place", [*rung, "size + size"], lets={"size": "old(7)"}, registers={GROWTH: "size"})
    yield _body("place", [*rung, f"old(7) + mem[{GROWTH}]"])
    for fields, lots in _lots(f"new(7) // {ONE_LOT}"):
        fields = TOKEN | fields | stride
        arguments = [ADDRESS, "step >> 255", f"{PRICE} + step", f"{lots} * {LOT}"]
        yield _body("place", arguments, fields, lets=ROW | step, registers={STEP: "step"})
    yield _body("cancel", ["old(4)", "digest(age * 256)", "0", "0"], {"age": (8, "age_of_order(new(5))")})


def _withdrawals(problem: dict[str, Any]) -> Iterator[Step]:
    chains, keeps = [chain for chain, _ in problem["chains"]], [10_000 - fee for _, fee in problem["chains"]]
    route: Fields = {"chain": (2, f"lane_of({lanes(chains)}, new(7))"), "alias": (1, "gt(new(5) - new(0), 0)")}
    keep, chain = _lane(keeps, "chain"), _lane(chains, "chain")
    recipient = f"own(0) + alias * {ALIAS_OFFSET} & {2**160 - 1}"
    yield _body("withdraw", ["old(4)", recipient, f"old(6) * {keep} // 10000", chain], route)
    for fields, lots in _lots(f"new(6) * 10000 // {keep} // {ONE_LOT}"):
        arguments = [ADDRESS, recipient, f"{lots} * {LOT} * {keep} // 10000", chain]
        yield _body("withdraw", arguments, TOKEN | route | fields, lets=ROW)


def _positions() -> Iterator[Step]:
    entry = f"code[token * 32 + {POOLS}]"
    place: Fields = {
        "offset": (4, f"(new(5) + (new(6) - new(5)) // 2 - signextend(11, {entry})) // 60"),
        "scale": (3, "log_of((new(6) - new(5)) // 120)"),
    }
    lets = {"entry": entry, "centre": "signextend(11, entry) + offset * 60", "width": "60 << scale"}
    for fields, lots in _lots(f"new(7) // {10**12}"):
        size = f"{lots} * {10**12}"
        for function in ("burn", "mint"):
            arguments = ["entry >> 96", "centre - width", "centre + width", size]
            yield _body(function, arguments, TOKEN | fields | place, lets=lets)
        yield _body("mint", [f"{entry} >> 96", f"~{FULL_RANGE - 1}", str(FULL_RANGE), size], TOKEN | fields)
    yield _body("collect", ["old(4)", "own(0)", str(2**128 - 1), str(2**128 - 1)])
    fields = {
        "age": (5, f"age_of_call({SELECTORS['burn']})"),
        "shift": (3, "(new(5) - past(age * 256, 5) + 240) // 60"),
    }
    arguments = ["past(burnt, 4)", "past(burnt, 5) + move", "past(burnt, 6) + move", "past(burnt, 7)"]
    yield _body("mint", arguments, fields, lets={"burnt": "age * 256", "move": "shift * 60 - 240"})


def _feeds() -> Iterator[Step]:
    feed = f"code[row + {FEEDS}]"
    for bits in (4, 12):
        fields = TOKEN | {"points": (bits, f"new(6) // (code[token * 32 + {FEEDS}] >> 128)")}
        yield _body(
            "claim", [ADDRESS, "own(0)", f"points * ({feed} >> 128)", f"mem[{NOW}] // {WEEK}"], fields, lets=ROW
        )
    number = f"(feed >> 16 & {2**112 - 1}) + mem[{NOW}] // (feed & 65535)"
    arguments = [ADDRESS, number, f"{PRICE} * 100000", f"mem[{NOW}]"]
    following = {"row": f"mem[{MARKET}] + 32 & 480", "feed": feed}
    yield _body("report", arguments, lets=following, registers={MARKET: "row"})
    yield _body("report", arguments, TOKEN, lets=ROW | {"feed": feed}, registers={MARKET: "row"})
