// The best known encoder. It runs each likely pattern just as the decoder would, keeps the cheapest, and patches
// every word that the pattern gets wrong. So a poor guess at a field costs bytes, but is never a wrong answer.
// reference_encoder.py fills in the names that start with a dollar sign.
{
    codecopy(0, sub(codesize(), $DATA_BYTES), $IMAGE_BYTES)
    mstore($CURSOR, $STREAM_END)
    let header := read_header()
    for { let at := 0 } lt(at, calldatasize()) { at := add(at, 256) } {
        mstore($CALL, at)
        encode_call()
    }
    put($END, 1)
    put(header, $HEADER_BYTES)
    return(mload($CURSOR), sub($STREAM_END, mload($CURSOR)))

    // The header has the time, and the price of each market that a call reveals. Earlier calls overrule later ones.
    function read_header() -> bytes {
        for { let at := calldatasize() } at {} {
            at := sub(at, 256)
            mstore($CALL, at)
            let kind := shr(12, lookup(new(0)))
            if eq(kind, $IS_USER) {
                pop(user(user_of(new(0))))
                mstore($NOW, sub(new(2), and(mload(add($USER, 4)), 0xffff)))
            }
            if eq(kind, $IS_WALLET) { mstore($NOW, sub(new(2), $WALLET_PATIENCE)) }
            switch new(3)
            case $REPORT { see_price(token_of(new(4)), div(new(6), 100000)) }
            case $SWAP { see_swap() }
            case $PLACE {
                let back := find_parent()
                if back { see_price(token_of(new(4)), sub(mul(2, past(back, 6)), new(6))) }
            }
        }
        bytes := and(sub(mload($NOW), $LAUNCH), 0xffffff)
        mstore($NOW, add($LAUNCH, bytes))
        for { let token := 1 } lt(token, 12) { token := add(token, 1) } {
            let place := add($PRICES, shl(5, token))
            bytes := or(shl(8, bytes), mload(place))
            mstore(place, add(lowest_price(token), mload(place)))
        }
    }

    function see_swap() {
        let token := or(token_of(new(4)), token_of(new(5)))
        let lot := mload(add($LOT_SIZES, shl(5, token)))
        for { let keeps := $KEEPS } keeps { keeps := shr(16, keeps) } {
            let keep := and(keeps, 0xffff)
            let price := div(mul(mul(new(6), lot), keep), mul(new(7), 10000))
            let fair := div(mul(new(6), lot), price)
            if token_of(new(4)) {
                price := add(div(sub(mul(mul(new(7), 10000), lot), 1), mul(keep, new(6))), 1)
                fair := div(mul(new(6), price), lot)
            }
            if eq(div(mul(fair, keep), 10000), new(7)) { see_price(token, price) }
        }
    }

    function see_price(token, price) {
        let above := sub(price, lowest_price(token))
        if and(lt(sub(token, 1), 11), lt(above, 256)) { mstore(add($PRICES, shl(5, token)), above) }
    }

    function lowest_price(token) -> price { price := and(shr(shl(4, token), $LOWEST_PRICES), 0xffff) }

    function encode_call() {
        mstore($PARENT, find_parent())
        mstore($TOKEN, token_of(new(4)))
        let heads := try_heads()
        let first, last := bodies_of(add(new(3), eq(byte(0, new(7)), 0x53)))
        let choice, best := try_body(heads, 0, not(0))
        for { let body := first } lt(body, last) { body := add(body, 1) } {
            let pair, cost := try_body(heads, body, best)
            if lt(cost, best) {
                best := cost
                choice := pair
                if lt(cost, $WRONG_WORD) { break }
            }
        }
        put_pair(shr(8, choice), and(choice, 255))
        for { let index := 0 } lt(index, 8) { index := add(index, 1) } {
            if xor(own(index), new(index)) { put_patch(index, new(index)) }
        }
    }

    // The result has a byte for each head that gets the fewest words wrong, which is its number plus 1.
    function try_heads() -> heads {
        let first, last := heads_of(shr(12, lookup(new(0))))
        if parent() {
            first := $NEAR
            last := add($NEAR, 1)
        }
        let best := not(0)
        for { let head := first } lt(head, last) { head := add(head, 1) } {
            pop(run_head(head, 0))
            let cost := add(add(miss(0), miss(1)), miss(2))
            if lt(cost, best) {
                best := cost
                heads := 0
            }
            if eq(cost, best) { heads := or(shl(8, heads), add(head, 1)) }
        }
        if lt(sub(parent(), 1), shl(8, $NEAR)) { heads := or(shl(8, heads), shr(8, parent())) }
        mstore($GUESS, new(0))
    }

    function try_body(heads, body, best) -> pair, cost {
        mstore($UNSOUND, 0)
        pop(run_body(body, 0))
        let penalty := add(add(add(miss(3), miss(4)), add(miss(5), miss(6))), miss(7))
        cost := best
        if or(mload($UNSOUND), gt(penalty, best)) { leave }
        for {} heads { heads := shr(8, heads) } {
            let head := sub(and(heads, 255), 1)
            let price := shr(8, pair_entry(head, body))
            if and(gt(price, 0), lt(add(price, penalty), cost)) {
                cost := add(price, penalty)
                pair := or(shl(8, head), body)
            }
        }
    }

    // A long word is dearer to patch.
    function miss(index) -> penalty {
        if xor(own(index), new(index)) { penalty := shl(gt(shr(80, new(index)), 0), $WRONG_WORD) }
    }

    function put_pair(head, body) {
        let head_fields := run_head(head, 1)
        let body_fields := run_body(body, 1)
        let head_entry := data(add($STEPS, mul(3, head)), 3)
        let body_entry := data(add($STEPS, mul(3, add($HEAD_COUNT, body))), 3)
        let head_bits := byte(29, head_entry)
        let opcode := and(pair_entry(head, body), 255)
        switch opcode
        case $APART {
            put_step(byte(30, head_entry), head_fields, head_bits)
            put_step(byte(30, body_entry), body_fields, byte(29, body_entry))
        }
        default { put_step(opcode, or(shl(head_bits, body_fields), head_fields), add(head_bits, byte(29, body_entry))) }
        if byte(31, body_entry) { mstore($EXPECTED, byte(31, body_entry)) }
    }

    function put_step(opcode, fields, bits) {
        put(mul(opcode, iszero(eq(opcode, mload($EXPECTED)))), 1)
        put(shl(and(sub(0, bits), 7), fields), shr(3, add(bits, 7)))
    }

    function put_patch(index, word) {
        let length := add(shr(3, log_of(word)), 1)
        put($PATCH, 1)
        put(or(shl(5, index), sub(length, 1)), 1)
        put(word, length)
    }

    // The encoding grows downwards.
    function put(value, length) {
        mstore(sub(mload($CURSOR), 32), value)
        mstore($CURSOR, sub(mload($CURSOR), length))
    }

    // These mean what they do in the decoder.
    function own(index) -> word { word := mload(add($GUESS, shl(5, index))) }
    function old(index) -> word { word := past(parent(), index) }
    function past(back, index) -> word { word := calldataload(add(earlier(back), shl(5, index))) }
    function code(at) -> word { word := data(at, 32) }
    function wallet(salt) -> account { account := derive($WALLET, salt) }
    function deposit(salt) -> account { account := derive($DEPOSIT, salt) }

    function digest(back) -> hash {
        calldatacopy($SCRATCH, earlier(back), 256)
        hash := keccak256($SCRATCH, 256)
    }

    function user(index) -> account {
        codecopy(add($USER, 12), add(sub(codesize(), $DATA_BYTES), add($USERS, mul(index, $USER_BYTES))), $USER_BYTES)
        account := mload($USER)
    }

    function derive(start, salt) -> account {
        let last := add($DERIVED, start)
        account := mload(last)
        if and(gt(account, 0), eq(mload(add(start, $SALT)), salt)) { leave }
        mstore(add(start, $SALT), salt)
        account := and(keccak256(start, 85), sub(shl(160, 1), 1))
        mstore(last, account)
    }

    function earlier(back) -> at {
        at := sub(mload($CALL), back)
        if iszero(lt(at, mload($CALL))) { mstore($UNSOUND, 1) }
    }

    // These find the values of fields.
    function new(index) -> word { word := calldataload(add(mload($CALL), shl(5, index))) }
    function first_token() -> index { index := mload($TOKEN) }
    function parent() -> back { back := mload($PARENT) }
    function user_of(account) -> index { index := index_of(account, $IS_USER) }
    function wallet_of(account) -> index { index := index_of(account, $IS_WALLET) }
    function token_of(account) -> index { index := index_of(account, $IS_TOKEN) }
    function round_of(lots) -> index { index := and(lookup(lots), 15) }

    function nonce_of(index) -> nonce {
        pop(user(index))
        nonce := and(mload(add($USER, 2)), 0xffff)
    }

    function power_of(lots) -> power {
        power := add(add(gt(lots, 10230), gt(lots, 102300)), gt(lots, 1023000))
    }

    function lane_of(lanes, value) -> index {
        for {} gt(lanes, 0xffff) { lanes := shr(16, lanes) } {
            if eq(and(lanes, 0xffff), value) { break }
            index := add(index, 1)
        }
    }

    function log_of(word) -> power {
        for { let step := 128 } step { step := shr(1, step) } {
            if shr(add(power, step), word) { power := add(power, step) }
        }
    }

    function find_parent() -> back {
        let sender := new(0)
        for { let at := mload($CALL) } at {} {
            at := sub(at, 256)
            if eq(calldataload(at), sender) {
                back := sub(mload($CALL), at)
                leave
            }
        }
    }

    function age_of_call(selector) -> age {
        for { age := 1 } lt(age, 31) { age := add(age, 1) } {
            let at := sub(mload($CALL), shl(8, age))
            if and(eq(calldataload(at), new(0)), eq(calldataload(add(at, 96)), selector)) { break }
        }
    }

    function age_of_order(hash) -> age {
        for { age := 1 } lt(age, 40) { age := add(age, 1) } {
            if eq(calldataload(sub(mload($CALL), shl(8, age))), new(0)) {
                if eq(digest(shl(8, age)), hash) { break }
            }
        }
    }

    function index_of(key, kind) -> index {
        let found := lookup(key)
        index := mul(and(found, 0xfff), eq(shr(12, found), kind))
    }

    // A slot of the hash table has a fingerprint in 16 bits, a kind in 4 and an index in 12.
    function lookup(key) -> found {
        for { let at := add($SLOTS, shl(2, mod(key, $SLOT_COUNT))) } 1 { at := add(at, 4) } {
            let slot := data(at, 4)
            if iszero(slot) { leave }
            if eq(shr(16, slot), mod(key, $FINGERPRINTS)) {
                found := and(slot, 0xffff)
                leave
            }
        }
    }

    function pair_entry(head, body) -> entry { entry := data(add($PAIRS, mul(3, add(mul(body, $HEAD_COUNT), head))), 3) }

    function data(at, length) -> value {
        codecopy($SCRATCH, add(sub(codesize(), $DATA_BYTES), at), 32)
        value := shr(sub(256, shl(3, length)), mload($SCRATCH))
    }

    $GENERATED
}
