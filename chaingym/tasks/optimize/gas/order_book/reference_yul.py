"""The source of the best known order book, in which most calls touch one slot.

Prices are cut into pages, and each page has a slot. A slot holds nine orders, newest lowest, and older ones spill into
a chain behind it. One page is the pivot: no ask is below it, and no bid above it. Each slot's flags say which side of
the pivot it is on, so an order that crosses nothing reads no other slot.

An order is 28 bits: its quantity, 1 if it buys, a rank within its page that is higher for a better price, and its id.
"""

from .spec import MAX_PRICE, MAX_QUANTITY


def _pushed(number: int) -> str:
    """An expression that pushes a wide constant. The optimizer would copy it from the code, which costs more gas."""
    return f'verbatim_0i_1o(hex"7f{number % 2**256:064x}")'


WIDTH = "PAGE_WIDTH"  # `source` puts a number in its place
LANES = range(4, 256, 28)  # the lowest bit of each order in a slot
ONES = sum(1 << lane for lane in LANES)
SIDES, KEYS, NAMES, GUARDS = map(_pushed, (ONES << 20, 31 * ONES << 16, (2**21 - 1) * ONES, ONES << 21))
OLDEST_AND_FLAGS = _pushed(-1 << LANES[-1] | 15)
OPEN = (1, 2)  # the flags of a page in which asks, and bids, may rest. The pivot has both
DEEPER = (4, 8)  # whether the chain behind a slot may hold asks, and bids
NEXT = 4096  # from a slot to the one behind it
BORDER = NEXT - 1  # This slot tells the side of a page that was never used: bids are below the page that it holds.


def _hits(word: str, buys: int, rank: str) -> str:
    """An expression with a guard bit for each order in a word that has this side and at least this rank."""
    keys = f"and({word if buys else f'xor({word}, {SIDES})'}, {KEYS})"
    return f"and(add({keys}, mul(sub(16, {rank}), {_pushed(ONES << 16)})), {GUARDS})"


def _rank(buys: int, price: str) -> str:
    """An expression for the rank of a price, from 1 to 15."""
    return f"add(mod({price}, {WIDTH}), 1)" if buys else f"sub(15, mod({price}, {WIDTH}))"


def _name(buys: int, price: str) -> str:
    """An expression for an order without its quantity."""
    key = f"add(mod({price}, {WIDTH}), 17)" if buys else _rank(buys, price)
    return f"or(shl(16, {key}), calldataload(68))"


def _found(buys: int) -> str:
    """An expression with the guard bit of the order that the call names, if `word` has it."""
    names = f"mul({_name(buys, 'calldataload(36)')}, {_pushed(ONES)})"
    return f"and(sub({GUARDS}, and(xor(word, {names}), {NAMES})), {GUARDS})"


def _without(guard: str) -> str:
    """An expression for `word` without the order that has this guard bit."""
    return f"xor(word, and(xor(word, shr(28, word)), sub(0, shr(21, {guard}))))"


def _place(buys: int, price: str, unsaved: bool = False) -> str:
    """A block that places `quantity` on `page`, whose slot is `word`, and ends the call. `word` may be `unsaved`."""
    own, other = OPEN[buys], 1 - buys
    order = f"shl(4, or(shl(21, quantity), {_name(buys, price)}))"

    def rest_if_flags_are(flags: int) -> str:
        return f"sstore(page, add(sub(shl(28, word), {(flags << 28) - flags}), {order})) return(0, 32)"

    return f"""
        if xor(and(word, {OLDEST_AND_FLAGS}), {own}) {{
            if or(xor(and(word, {OLDEST_AND_FLAGS}), 3), {_hits("word", other, _rank(other, price))}) {{
                {"sstore(page, word)" if unsaved else ""}
                place{buys}(page, word, {price}, quantity)
            }}
            {rest_if_flags_are(3)}
        }}
        {rest_if_flags_are(own)}"""


def _matching(buys: int) -> str:
    """The functions that place an order of one side, where that takes more than one slot or a trade."""
    other = 1 - buys
    ahead, back = ("add", "sub") if buys else ("sub", "add")
    offset = "sub(15, rank)" if buys else "sub(rank, 1)"
    return f"""
    // Moves the pivot to a page, trading with every page on the way.
    function sweep{buys}(page, quantity) -> left {{
        let at := {back}(page, 1)
        for {{}} iszero(and(sload(at), {OPEN[buys]})) {{}} {{ at := {back}(at, 1) }}
        for {{ left := quantity }} sub(at, page) {{ at := {ahead}(at, 1) }} {{
            let word := sload(at)
            switch word
            case 0 {{ sstore({BORDER}, add(at, {buys})) }}
            default {{
                word, left := take{buys}(at, or(word, 3), 1, left)
                sstore(at, xor(word, {OPEN[other]}))
            }}
        }}
    }}
    // Finds the best of the orders that have these guard bits, if it has at least this rank. The oldest wins a tie.
    function best{buys}(word, hits, least) -> rank, guard {{
        for {{ rank := least }} hits {{}} {{
            let bit := and(hits, sub(0, hits))
            hits := xor(hits, bit)
            let found := and(div(word, shr(5, bit)), 15)
            if iszero(lt(found, rank)) {{ rank := found guard := bit }}
        }}
    }}
    // Does the same for the chain behind a page. `slot` is 0 if the chain holds no order of the other side at all.
    function bestBehind{buys}(page, least) -> rank, guard, slot {{
        rank := least
        for {{ let at := add(page, {NEXT}) }} 1 {{ at := add(at, {NEXT}) }} {{
            let word := sload(at)
            if {_hits("word", other, "1")} {{
                let found, bit := best{buys}(word, {_hits("word", other, "rank")}, rank)
                if bit {{ rank := found guard := bit }}
                if or(bit, iszero(slot)) {{ slot := at }}
            }}
            if iszero(and(word, {DEEPER[other]})) {{ leave }}
        }}
    }}
    // Fills one order in a word, and adds that to the digest in memory.
    function fill{buys}(page, word, guard, quantity) -> rest, left {{
        let order := div(word, shr(21, guard))
        let rank := and(shr(16, order), 15)
        let filled := and(shr(21, order), 127)
        rest := {_without("guard")}
        if gt(filled, quantity) {{
            filled := quantity
            rest := sub(word, mul(guard, quantity))
        }}
        left := sub(quantity, filled)
        let maker := or(shl(24, add(mul(page, {WIDTH}), {offset})), shl(8, and(order, 0xffff)))
        mstore(0, add(mul(mload(0), 1000003), or(maker, filled)))
    }}
    // Trades with the pivot's orders of at least this rank. If nothing is left, it saves the pivot and ends the call.
    function take{buys}(page, head, least, quantity) -> word, left {{
        word := head
        for {{ left := quantity }} left {{}} {{
            let rank, guard := best{buys}(word, {_hits("word", other, "least")}, least)
            if and(word, {DEEPER[other]}) {{
                let found, bit, slot := bestBehind{buys}(page, rank)
                if iszero(slot) {{ word := xor(word, {DEEPER[other]}) }}
                if bit {{
                    found, left := fill{buys}(page, sload(slot), bit, left)
                    sstore(slot, found)
                    continue
                }}
            }}
            if iszero(guard) {{ leave }}
            word, left := fill{buys}(page, word, guard, left)
        }}
        sstore(page, word)
        return(0, 32)
    }}
    function place{buys}(page, word, price, quantity) {{
        if iszero(word) {{ word := unused(page) }}
        if iszero(and(word, {OPEN[buys]})) {{
            quantity := sweep{buys}(page, quantity)
            word := or(word, 3)
        }}
        if and(word, {OPEN[other]}) {{ word, quantity := take{buys}(page, word, {_rank(other, "price")}, quantity) }}
        let order := or(shl(21, quantity), {_name(buys, "price")})
        for {{}} 1 {{ page := add(page, {NEXT}) word := or(sload(page), 1) }} {{
            let oldest := shr({LANES[-1]}, word)
            let flags := and(word, 15)
            if oldest {{ flags := or(flags, shl(and(shr(20, oldest), 1), {DEEPER[0]})) }}
            sstore(page, or(or(shl(32, shr(4, word)), shl(4, order)), flags))
            if iszero(oldest) {{ return(0, 32) }}
            order := oldest
        }}
    }}
    // Removes the order that the call names from the chain behind a page. If it is not there, the call ends.
    function cancelBehind{buys}(slot, word) -> quantity {{
        for {{}} and(word, {DEEPER[buys]}) {{}} {{
            slot := add(slot, {NEXT})
            word := sload(slot)
            let guard := {_found(buys)}
            if guard {{
                sstore(slot, {_without("guard")})
                quantity := and(div(word, guard), 127)
                leave
            }}
        }}
        return(0, 32)
    }}"""


def _cancel(buys: int) -> str:
    return f"""
        let guard := {_found(buys)}
        if guard {{
            mstore(0, and(div(word, guard), 127))
            sstore(page, {_without("guard")})
            return(0, 32)
        }}
        mstore(0, cancelBehind{buys}(page, word))
        return(0, 32)"""


def _move(buys: int) -> str:
    price = "calldataload(100)"
    elsewhere = f"page := div({price}, {WIDTH}) word := sload(page) {_place(buys, price)}"
    return f"""
        let guard := {_found(buys)}
        if guard {{
            let quantity := and(div(word, guard), 127)
            word := {_without("guard")}
            if xor(page, div({price}, {WIDTH})) {{ sstore(page, word) {elsewhere} }}
            {_place(buys, price, unsaved=True)}
        }}
        let quantity := cancelBehind{buys}(page, word)
        {elsewhere}"""


def source(selectors: list[bytes], width: int) -> str:
    """Return the contract in Yul. Only `cancel` has three arguments, and one bit of the selector tells the others."""
    place, _, move = map(int.from_bytes, selectors)
    move_bit = 1 << 223 + (move & ~place).bit_length()
    contract = f"""{{
    if or(or(shr(1, calldataload(4)), shr(16, calldataload(68))), gt(sub(calldataload(36), 1), {MAX_PRICE - 1})) {{
        invalid()
    }}
    {{
        let page := div(calldataload(36), {WIDTH})
        let word := sload(page)
        if eq(calldatasize(), 100) {{
            if calldataload(4) {{ {_cancel(1)} }}
            {_cancel(0)}
        }}
        if and(calldataload(0), {_pushed(move_bit)}) {{
            if gt(sub(calldataload(100), 1), {MAX_PRICE - 1}) {{ invalid() }}
            if calldataload(4) {{ {_move(1)} }}
            {_move(0)}
        }}
        let quantity := calldataload(100)
        if gt(sub(quantity, 1), {MAX_QUANTITY - 1}) {{ invalid() }}
        if calldataload(4) {{ {_place(1, "calldataload(36)")} }}
        {_place(0, "calldataload(36)")}
    }}
    {_matching(0)}
    {_matching(1)}
    // Returns the flags of a page that was never used. The first of all becomes the pivot.
    function unused(page) -> flags {{
        let border := sload({BORDER})
        flags := add(1, lt(page, border))
        if iszero(border) {{
            sstore({BORDER}, add(page, 1))
            flags := 3
        }}
    }}
}}"""
    return contract.replace(WIDTH, str(width))
