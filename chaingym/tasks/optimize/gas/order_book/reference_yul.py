"""The source of the best known order book, in which most calls touch one slot.

Prices are cut into pages, which share a ring of slots, so a wandering market reuses slots that are already nonzero. A
slot holds seven orders, newest lowest, and older ones spill into a chain behind it. The pivot is a page with no ask
below it and no bid above it. It is read only if an order's own slot does not show which side of it the order is on.

An order is 36 bits: 1 if it buys, a rank of 12 bits that is higher for a better price, its id, and its quantity.
"""

from .spec import MAX_PRICE, MAX_QUANTITY

# These bytes stand for the page's width and the ring's length, which are put into the compiled code. They are pushed
# verbatim, so that the optimizer cannot fold them into other constants.
WIDTH_MARK, RING_MARK = "a1a2a3", "b1b2b3"
WIDTH, RING = (f'verbatim_0i_1o(hex"62{mark}")' for mark in (WIDTH_MARK, RING_MARK))

ONES = sum(1 << 36 * lane for lane in range(7))
ORDERS = 2**252 - 1
IN_USE = 1 << 255  # so that no slot goes back to 0
DEEPER = (1 << 253, 1 << 254)  # whether the chain behind a slot may hold asks, and bids
FLAGS = IN_USE | sum(DEEPER)
SIDES, KEYS, NAMES, GUARDS = ONES << 35, 0x1FFF * ONES << 23, (2**29 - 1) * ONES << 7, ONES << 36
NEXT = 1 << 16  # from a slot to the one behind it
PIVOT = 1 << 15
SPILLED = 3  # orders at a time


def _hits(word: str, buys: int, rank: str) -> str:
    """An expression with a guard bit for each order in a word that has this side and at least this rank."""
    keys = f"and({word if buys else f'xor({word}, {SIDES})'}, {KEYS})"
    return f"and(add({keys}, mul(sub(4096, {rank}), {ONES << 23})), {GUARDS})"


def _rank(buys: int, price: str) -> str:
    """An expression for the rank of a price, or for the price of a rank."""
    return price if buys else f"sub(4096, {price})"


def _without(word: str, below: str) -> str:
    """An expression for a word without one order. `below` is the mask of the orders under it."""
    return f"xor({word}, and(xor({word}, shr(36, and({word}, {ORDERS}))), xor({below}, {ORDERS})))"


def _cancel(buys: int) -> str:
    """A block that removes the order from its chain and sets `quantity`. It leaves `word` to be stored in `slot`."""
    name = f"or(shl(23, {_rank(buys, 'price')}), shl(7, id))"
    name = f"or({name}, {1 << 35})" if buys else name
    return f"""
        let slot := mod(div(sub(price, 1), {WIDTH}), {RING})
        let word := sload(slot)
        let names := mul({name}, {ONES})
        let found := and(sub({GUARDS}, and(xor(word, names), {NAMES})), {GUARDS})
        for {{}} iszero(found) {{}} {{
            if iszero(and(word, {DEEPER[buys]})) {{ return(0, 32) }}
            slot := add(slot, {NEXT})
            word := sload(slot)
            found := and(sub({GUARDS}, and(xor(word, names), {NAMES})), {GUARDS})
        }}
        found := shr(36, found)
        let quantity := and(div(word, found), 127)
        sstore(slot, {_without("word", "sub(found, 1)")})"""


def _place(buys: int, may_pass_pivot: str = "1") -> str:
    """A block that matches an order, rests what is left and ends the call. The digest is in memory."""
    other, page_end = 1 - buys, f"mul(add(page, 1), {WIDTH})"
    worst_on_page = _rank(buys, f"add(mul(page, {WIDTH}), 1)" if buys else page_end)
    order = f"or(or(shl(23, {_rank(buys, 'price')}), shl(7, id)), {f'or(quantity, {1 << 35})' if buys else 'quantity'})"
    return f"""
        let page := div(sub(price, 1), {WIDTH})
        let home := mod(page, {RING})
        let head := sload(home)
        if {may_pass_pivot} {{ if iszero({_hits("head", buys, worst_on_page)}) {{
            let pivot := sload({PIVOT})
            if {"gt" if buys else "lt"}(page, pivot) {{
                quantity := sweep{other}(pivot, page, {_rank(other, "price")}, quantity)
                sstore({PIVOT}, page)
                head := sload(home)
            }}
        }} }}
        if or({_hits("head", other, _rank(other, "price"))}, and(head, {DEEPER[other]})) {{
            quantity := take{other}(home, {_rank(other, "price")}, quantity)
            head := sload(home)
        }}
        if and(head, {127 << 216}) {{ head := spill(home, head) }}
        sstore(home, or(or(and(head, {FLAGS}), shl(36, and(head, {ORDERS}))), or({order}, {IN_USE})))
        return(0, 32)"""


def _matching(buys: int) -> str:
    """The functions that trade with the resting orders of one side."""
    step, ahead = ("sub", "sub(page, last)") if buys else ("add", "sub(last, page)")
    worst_on_page = _rank(buys, f"add(mul(page, {WIDTH}), 1)" if buys else f"mul(add(page, 1), {WIDTH})")
    lanes = "".join(
        f"""
            if and(hits, {1 << 36 * lane + 36}) {{
                let found := and(shr({36 * lane + 23}, word), 4095)
                if iszero(lt(found, rank)) {{ rank := found at := slot shift := {36 * lane} }}
            }}"""
        for lane in range(7)
    )
    return f"""
    // Finds a chain's best order of at least this rank. `shift` is 255 if there is none.
    function best{buys}(slot, least) -> rank, at, shift {{
        rank := least
        shift := 255
        for {{}} 1 {{}} {{
            let word := sload(slot)
            let hits := {_hits("word", buys, "rank")}
            if hits {{ {lanes} }}
            if iszero(and(word, {DEEPER[buys]})) {{ leave }}
            let behind := sload(add(slot, {NEXT}))
            if iszero(or({_hits("behind", buys, "1")}, and(behind, {DEEPER[buys]}))) {{
                sstore(slot, xor(word, {DEEPER[buys]}))
                leave
            }}
            slot := add(slot, {NEXT})
        }}
    }}
    // Trades with a chain's orders of at least this rank, and ends the call if nothing is left.
    function take{buys}(home, least, quantity) -> left {{
        for {{ left := quantity }} 1 {{}} {{
            let rank, slot, shift := best{buys}(home, least)
            if eq(shift, 255) {{ leave }}
            let word := sload(slot)
            let filled := and(shr(shift, word), 127)
            let maker := or(shl(24, {_rank(buys, "rank")}), and(shl(1, shr(shift, word)), 0xffff00))
            maker := add(mul(mload(0), 1000003), maker)
            if gt(filled, left) {{
                sstore(slot, sub(word, shl(shift, left)))
                mstore(0, add(maker, left))
                return(0, 32)
            }}
            sstore(slot, {_without("word", "sub(shl(shift, 1), 1)")})
            mstore(0, add(maker, filled))
            left := sub(left, filled)
            if iszero(left) {{ return(0, 32) }}
        }}
    }}
    // Trades with each page before the last. Over a long way it looks for the best order in the whole ring.
    function sweep{buys}(page, last, limit, quantity) -> left {{
        for {{ left := quantity }} sub(page, last) {{ page := {step}(page, 1) }} {{
            if gt({ahead}, mul(2, {RING})) {{
                let rank := limit
                for {{ let slot := 0 }} lt(slot, {RING}) {{ slot := add(slot, 1) }} {{
                    let found, at, shift := best{buys}(slot, rank)
                    rank := found
                }}
                page := div(sub({_rank(buys, "rank")}, 1), {WIDTH})
                if eq(page, last) {{ leave }}
            }}
            left := take{buys}(mod(page, {RING}), {worst_on_page}, left)
        }}
    }}"""


def _side(buys: int, cancel_selector: str, move_selector: str) -> str:
    last = "calldataload(100)"
    return f"""
        if eq(selector, {cancel_selector}) {{ {_cancel(buys)}
            mstore(0, quantity)
            return(0, 32)
        }}
        if eq(selector, {move_selector}) {{
            if gt(sub({last}, 1), {MAX_PRICE - 1}) {{ invalid() }} {_cancel(buys)}
            let old_page := div(sub(price, 1), {WIDTH})
            price := {last}
            {{ {_place(buys, f"{'gt' if buys else 'lt'}(page, old_page)")} }}
        }}
        let quantity := {last}
        if gt(sub(quantity, 1), {MAX_QUANTITY - 1}) {{ invalid() }} {_place(buys)}"""


def source(selectors: list[bytes]) -> str:
    """Return the contract in Yul."""
    _, cancel, move = (f"0x{selector.hex()}" for selector in selectors)
    kept = 36 * (7 - SPILLED)
    return f"""{{
    let selector := shr(224, calldataload(0))
    let price := calldataload(36)
    let id := calldataload(68)
    if or(or(shr(1, calldataload(4)), shr(16, id)), gt(sub(price, 1), {MAX_PRICE - 1})) {{ invalid() }}
    if calldataload(4) {{ {_side(1, cancel, move)} }}
    {{ {_side(0, cancel, move)} }}
    {_matching(0)}
    {_matching(1)}
    // Moves a word's oldest orders to the slot behind it, and returns what is left.
    function spill(slot, word) -> left {{
        let behind := sload(add(slot, {NEXT}))
        if and(behind, {ORDERS >> kept << kept}) {{ behind := spill(add(slot, {NEXT}), behind) }}
        let orders := or(shl({36 * SPILLED}, and(behind, {ORDERS})), shr({kept}, and(word, {ORDERS})))
        sstore(add(slot, {NEXT}), or(or(and(behind, {FLAGS}), {IN_USE}), orders))
        left := and(word, {FLAGS | (1 << kept) - 1})
        if {_hits("orders", 0, "1")} {{ left := or(left, {DEEPER[0]}) }}
        if {_hits("orders", 1, "1")} {{ left := or(left, {DEEPER[1]}) }}
    }}
}}"""
