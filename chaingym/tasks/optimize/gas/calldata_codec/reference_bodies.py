"""The bodies, each of which writes as much of a story as is not interrupted, and the blocks that they share.

A body that resumes a story reads the sender's previous call at `last`. The encoder tries a function's bodies in order.
"""

from collections.abc import Iterator
from typing import Any

from .reference_blocks import BODY, HEAD, Block, Fields
from .reference_heads import wallet
from .reference_tables import (
    ADDRESS_MASK,
    DEPOSIT,
    DIGITS,
    LOT_BITS,
    LOTS,
    MARKET_COUNT,
    NOW,
    POOLS,
    PRICE_MODULUS,
    REWARDS,
    TOKENS,
    USER_BYTES,
    Dictionary,
    lanes,
)
from .traffic import ALIAS_OFFSET, FULL_RANGE, SELECTORS, WEEK

TOKEN: Fields = {"token": (MARKET_COUNT + 1, "likely_token()")}
MARKET: Fields = {"token": (MARKET_COUNT, "likely_token()")}
ENTRY = f"entry = mem[token * 32 + {TOKENS}]; "
ADDRESS, LOT = "entry >> 96", f"(entry & {2**LOT_BITS - 1})"
PRICE = f"(entry % {PRICE_MODULUS})"
LOT_COUNT = f"(mem[lots * 4 + {LOTS}] >> 224)"
AMOUNT = f"{LOT} * {LOT_COUNT}"
DEPOSIT_ACCOUNT = f"derive({DEPOSIT}, sender) & mem[{ADDRESS_MASK}]"
SET_DIGITS = f"mem[{DIGITS}] = digits * {lanes([10_000, 1000, 100, 10], 32)}"
NEXT = "nonce = nonce + 1; "


def call(function: str, *arguments: object, nonce: str = "nonce") -> str:
    """Return the statement that writes one of the sender's calls."""
    return f"write(sender, {nonce}, deadline, {SELECTORS[function]}, {', '.join(map(str, arguments))}); "


def old(word: int) -> str:
    """Return the expression for a word of the sender's previous call."""
    return f"mem[last + {32 * word}]"


def follows(calls: int, function: str) -> str:
    """Return the condition that the call this far ahead is the sender's, and of this function."""
    return f"follows({calls}, {SELECTORS[function]})"


def resumes(*functions: str) -> str:
    """Return the condition that the sender's previous call was of one of these functions."""
    return "(" + " | ".join(f"resumes({SELECTORS[function]})" for function in functions) + ")"


def lots(solver: str = "new(6) // lot_of(token)") -> Fields:
    """Return the field for a number of lots. For an odd number, the encoder puts the body `digits` first."""
    return {"lots": (20, f"spell({solver})")}


def bodies(problem: dict[str, Any], dictionary: Dictionary) -> list[Block]:
    """Return the blocks for the problem's stories."""
    stories = {
        "payroll": _payroll(problem),
        "swap": _swaps(problem),
        "bridge": _bridge(problem),
        "airdrop": _airdrop(),
        "payment": _payments(problem, dictionary),
        "ladder": _ladder(problem),
        "liquidity": _liquidity(),
        "oracle": _oracle(),
    }
    digits = Block("digits", SET_DIGITS, {"digits": (1000, "digits_of(wanted)")}, (BODY,), share=110)
    blank = Block("blank", "write(sender, nonce, deadline, 0, 0, 0, 0, 0)", share=0.1)
    return [digits, blank, *(block for name in stories if name in problem["stories"] for block in stories[name])]


def _payments(problem: dict[str, Any], dictionary: Dictionary) -> Iterator[Block]:
    user = f"user(to * {USER_BYTES} + {dictionary.start})"
    recipients: dict[str, tuple[str, Fields, str]] = {
        "user": (user, {"to": (len(dictionary.users), "user_of(new(5))")}, "is_user(new(5))"),
        "wallet": (wallet("to"), {"to": (problem["wallets"], "wallet_of(new(5))")}, "is_wallet(new(5))"),
        "deposit": (DEPOSIT_ACCOUNT, {}, "1"),
    }
    for name, (recipient, fields, when) in recipients.items():
        code = ENTRY + call("transfer", ADDRESS, recipient, AMOUNT, 0)
        yield Block(f"pay_{name}", code, TOKEN | lots() | fields, share=38, function="transfer", when=when)


def _swaps(problem: dict[str, Any]) -> Iterator[Block]:
    dollar, router = problem["tokens"][0], problem["router"]
    keeps = lanes([10_000 - slippage for slippage in problem["slippages"]])
    for side, buys in (("sell", 0), ("buy", 1)):
        sold, bought = (dollar["address"], ADDRESS) if buys else (ADDRESS, dollar["address"])
        lot = str(dollar["lot"]) if buys else "lot_of(token)"
        amount = f"amount = {LOT_COUNT} * {dollar['lot']}; " if buys else f"amount = {AMOUNT}; "
        fair = f"amount * {LOT} // {PRICE}" if buys else f"amount * {PRICE} // {LOT}"
        swapped, swapped_next = ({"token": (MARKET_COUNT, f"market_of({ahead})")} for ahead in (0, 1))
        is_side = f"eq(buys(0), {buys})"
        for name, allowance, share in (("exact", "amount", 15), ("endless", "~0", 8)):
            code = ENTRY + amount + call("approve", sold, router, allowance, 0) + NEXT
            when = f"{follows(1, 'swap')} & eq(buys(1), {buys}) & eq(iszero(~new(6)), {int(name == 'endless')})"
            fields = swapped_next | lots(f"new(14) // {lot}")
            yield Block(f"{name}_{side}", code, fields, (side,), share=share, function="approve", when=when)
        code, when = ENTRY + f"amount = {old(6)}", f"{is_side} & {resumes('approve', 'claim')} & repeats(6)"
        yield Block(f"resume_{side}", code, swapped, (side,), share=10 - 5 * buys, function="swap", when=when)
        fields = swapped | lots(f"new(6) // {lot}")
        yield Block(f"plain_{side}", ENTRY + amount, fields, (side,), share=33, function="swap", when=is_side)
        least = f"({fair}) * ({keeps} >> slip * 16 & 65535) // 10000"
        yield Block(side, call("swap", sold, bought, "amount", least), {"slip": (4, f"slip_of({fair})")})
    code = ENTRY + call("approve", ADDRESS, router, "~0", 0)
    yield Block("endless", code, TOKEN, share=6, function="approve", when="iszero(~new(6))")
    code, when = ENTRY + call("approve", ADDRESS, router, AMOUNT, 0), f"iszero(eq(new(5), {problem['bridge']}))"
    yield Block("exact", code, TOKEN | lots(), share=12, function="approve", when=when)


def _bridge(problem: dict[str, Any]) -> Iterator[Block]:
    chains, keeps = [chain for chain, _ in problem["chains"]], [10_000 - fee for _, fee in problem["chains"]]
    chain = f"lane_of({lanes(chains)}, new(7))"
    start = ENTRY + f"address = {ADDRESS}; amount = {AMOUNT}; "
    approve = call("approve", "address", problem["bridge"], "amount", 0)
    fields, then = TOKEN | lots(), ("withdraw",)
    code, when = start + approve + NEXT, follows(1, "withdraw")
    yield Block("approve_withdraw", code, fields, then, share=17, function="approve", when=when)
    yield Block("approve_bridge", start + approve, fields, share=7, function="approve")
    code = f"address = {old(4)}; amount = {old(6)}"
    yield Block(
        "resume_withdraw", code, {}, then, share=6, function="withdraw", when=f"{resumes('approve')} & repeats(4)"
    )
    fields = TOKEN | lots(f"new(6) * 10000 // ({lanes(keeps)} >> {chain} * 16 & 65535) // lot_of(token)")
    yield Block("plain_withdraw", start, fields, then, share=37, function="withdraw")
    recipient = f"alias * {ALIAS_OFFSET} + sender & mem[{ADDRESS_MASK}]"
    net = f"({lanes(keeps)} >> chain * 16 & 65535) * amount // 10000"
    code = call("withdraw", "address", recipient, net, f"{lanes(chains)} >> chain * 16 & 65535")
    yield Block("withdraw", code, {"alias": (2, "gt(new(5) - sender, 0)"), "chain": (4, chain)})


def _airdrop() -> Iterator[Block]:
    reward = f"(mem[token * 8 + {REWARDS}] >> 192)"
    claim = ENTRY + f"amount = {reward} * points; "
    claim += call("claim", ADDRESS, "sender", "amount", f"mem[{NOW}] // {WEEK}")
    fields = MARKET | {"points": (4001, f"new(6) // {reward}")}
    when = f"{follows(1, 'swap')} & eq(new(12), new(4))"
    yield Block("claim_sell", claim + NEXT, fields, ("sell",), share=17, function="claim", when=when)
    code = claim + call("transfer", ADDRESS, DEPOSIT_ACCOUNT, "amount", 0, nonce="nonce + 1")
    yield Block("claim_deposit", code, fields, share=16, function="claim", when=follows(1, "transfer"))
    yield Block("claim", claim, fields, share=28, function="claim")
    code = call("transfer", old(4), DEPOSIT_ACCOUNT, old(6), 0)
    yield Block("resume_deposit", code, share=5, function="transfer", when=resumes("claim"))


def _payroll(problem: dict[str, Any]) -> Iterator[Block]:
    """A memo's digits need no division when they do not carry."""
    token = ENTRY + f"address = {ADDRESS}; lot = {LOT}; "
    fields = TOKEN | lots() | {"number": (problem["wallets"], "payee()")}
    first = token + f"amount = lot * {LOT_COUNT}"
    pairs = "(memo >> 8 & 0x0F000F) * 10 + (memo & 0x0F000F)"
    resume = token + f"amount = {old(6)}; memo = {old(7)} >> 160; number = ({pairs}) * 65636 >> 16 & 65535"
    is_salary, zeros = "gt(new(7) >> 40, 0)", int.from_bytes(b"Salary #0000")
    when = f"{is_salary} & {resumes('transfer')} & repeats(4)"
    yield Block("resume_payroll", resume, TOKEN, ("raise",), share=13, function="transfer", when=when)
    yield Block("payroll", first, fields, ("memo",), share=30, function="transfer", when=is_salary)
    carries = " + ".join(f"number // {10 ** (place + 1)} * {246 << 8 * place}" for place in range(3))
    yield Block("memo", f"memo = {carries} + number + {zeros}", then=("salary",))
    repriced, new_lots = f"amount = lot * {LOT_COUNT}", {"lots": (20, "lots_of(new(6) // lot)")}
    yield Block("odd_pay", SET_DIGITS, {"digits": (1000, "digits_of(new(6) // lot)")}, ("new_pay",))
    yield Block("new_pay", repriced, new_lots, ("carry",))
    yield Block("carry", "number = number + (gap + 1)", {"gap": (2, "payee() - number - 1")}, ("memo",))
    yield Block("gap_2", "number = number + 2; memo = memo + 2", then=("salary",))
    yield Block("round_pay", repriced, new_lots, ("gap_1",))
    yield Block("gap_1", "number = number + 1; memo = memo + 1", then=("salary",))
    yield Block(
        "salary", call("transfer", "address", wallet("number"), "amount", "memo << 160") + NEXT, then=("raise",)
    )
    then = ("paid", "gap_1", "gap_2", "carry", "new_pay", "odd_pay", "round_pay")
    yield Block("raise", "", {"change": (8, "next_salary()")}, then, "change")
    yield Block("paid")


def _ladder(problem: dict[str, Any]) -> Iterator[Block]:
    """A ladder enters a run of rungs at the one that leaves as many as it has."""
    steps = [sign * step for sign in (1, -1) for step in problem["steps"]]
    table = int.from_bytes(bytes(32 + step for step in steps * 2).ljust(32, b"\0"))
    step = f"step = byte(shape, {table}) - 32; "
    known = lanes([32 + step for step in steps])
    rungs = tuple(f"rungs_{count}" for count in range(1, 6))
    more: Fields = {"more": (len(rungs), "rungs() - 1")}
    code = f"address = {old(4)}; {step}price = {old(6)} + step; "
    code += f"size = {old(7)}; growth = size // rung; size = size + growth"
    fields = {
        "shape": (8, f"lane_of({known}, new(6) - {old(6)} + 32)"),
        "rung": (5, f"{old(7)} // (new(7) - {old(7)})"),
    }
    when = f"{resumes('place')} & lt(new(6) - {old(6)} + 32, 64)"
    yield Block("resume_ladder", code, fields | more, rungs, "more", share=21, function="place", when=when)
    code = ENTRY + f"address = {ADDRESS}; {step}price = {PRICE} + step; size = {AMOUNT}; growth = (shape >> 3) * size"
    shape = f"lane_of({known}, first_step(token) + 32) + 8 * gt(later(7), first_size(token))"
    fields = MARKET | lots("first_size(token) // lot_of(token)") | {"shape": (16, shape)} | more
    yield Block("ladder", code, fields, rungs, "more", share=52, function="place")
    place = call("place", "address", "step >> 255", "price", "size")
    for name, after in zip(rungs[:0:-1], rungs[-2::-1], strict=True):
        yield Block(name, place + NEXT + "price = price + step; size = size + growth", then=(after,))
    yield Block(rungs[0], place, {"cancels": (2, "cancels(1)")}, (HEAD, "first_cancel"), "cancels")
    yield Block("first_cancel", NEXT, then=("cancel",))
    hashed = "keccak256(end - back, 256)"  # Five words of the cancellation are written before the hash is.
    code = "back = age * 256 + 416; " + call("cancel", "address", hashed, 0, 0)
    fields = {"age": (32, "age_of_order() - 1"), "twice": (2, "cancels_two(age + 1)")}
    yield Block("cancel", code, fields, (HEAD, "second_cancel"), "twice")
    yield Block("second_cancel", call("cancel", "address", hashed, 0, 0, nonce="nonce + 1"))
    when = resumes("place", "cancel")
    yield Block("resume_cancel", f"address = {old(4)}", {}, ("cancel",), share=10, function="cancel", when=when)


def _liquidity() -> Iterator[Block]:
    """A position that moves is burnt, collected and minted again."""
    row, size = f"mem[token * 32 + {POOLS}]", f"{LOT_COUNT} * {10**12}"
    sized = MARKET | lots(f"new(7) // {10**12}")
    fields = sized | {
        "offset": (16, f"(new(5) + (new(6) - new(5)) // 2 - signextend(2, {row})) // 60"),
        "scale": (8, "log_of((new(6) - new(5)) // 120)"),
    }
    start = f"row = {row}; centre = signextend(2, row) + offset * 60; width = 60 << scale; "
    code = call("mint", f"{row} >> 96", f"~{FULL_RANGE - 1}", FULL_RANGE, size)
    when = f"eq(new(6), {FULL_RANGE}) | eq(~new(5), {FULL_RANGE - 1})"
    yield Block("full_range", code, sized, share=11, function="mint", when=when)
    burnt = "burnt = last - age * 256; " + _position("mem[burnt + {}]")
    age = {"age": (15, "age_of_burn()")}
    yield Block("resume_mint", burnt, age, ("move",), share=7, function="mint", when=resumes("collect"))
    code = start + call("mint", "row >> 96", "centre - width", "centre + width", size)
    yield Block("mint", code, fields, share=15, function="mint")
    code = start + f"pool = row >> 96; low = centre - width; high = centre + width; size = {size}; "
    code += call("burn", "pool", "low", "high", "size") + NEXT
    fields = fields | {"collects": (2, follows(1, "collect"))}
    yield Block("burn", code, fields, (HEAD, "collect"), "collects", share=25, function="burn")
    code, when = _position("mem[last + {}]"), resumes("burn")
    yield Block("resume_collect", code, {}, ("collect",), share=7, function="collect", when=when)
    code = f"most = {2**128 - 1}; " + call("collect", "pool", "sender", "most", "most") + NEXT
    yield Block("collect", code, {"mints": (2, follows(1, "mint"))}, (HEAD, "move"), "mints")
    code = "shift = ticks * 60 - 240; " + call("mint", "pool", "low + shift", "high + shift", "size")
    yield Block("move", code, {"ticks": (8, "(new(5) - low + 240) // 60")})


def _position(word: str) -> str:
    return "; ".join(f"{name} = {word.format(32 * at)}" for at, name in enumerate(("pool", "low", "high", "size"), 4))


def _oracle() -> Iterator[Block]:
    fields = {"token": (MARKET_COUNT, "reported()"), "count": (7, "reports(token)")}
    code = f"row = token * 32 + {TOKENS}; limit = row + count * 32; now = mem[{NOW}]"
    yield Block("oracle", code, fields, ("report",), share=36, function="report")
    number = f"(mem[row + {POOLS - TOKENS + 20}] >> 184) + now // (entry >> {LOT_BITS} & 4095)"
    code = "entry = mem[row]; " + call("report", ADDRESS, number, f"{PRICE} * 100000", "now") + NEXT + "row = row + 32"
    yield Block("report", code, {}, (HEAD, "report"), "lt(row, limit)")
