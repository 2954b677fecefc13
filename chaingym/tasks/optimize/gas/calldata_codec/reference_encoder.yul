// The best known encoder. It runs each likely body just as the decoder would, keeps the best, and patches every word
// that the body gets wrong. So a poor guess at a field costs bytes, but is never a wrong answer.
// reference_encoder.py fills in the names that start with a dollar sign. Those in lower case are words of memory.
{
    codecopy($TOKENS, sub(codesize(), $IMAGE), sub($IMAGE_BYTES, $TOKENS))
    write_header()
    mstore($end, $OUTPUT)
    mstore($radix, 1)
    mstore($word_radix, 1)
    for {} lt(position(), calldatasize()) {} { encode_story() }
    put_digit(1, 32, 1, 1)
    pack_digits()
    finish()

    // The header has the time, and for each market a price that fits as many calls as it can.
    function write_header() {
        for { let token := 0 } lt(token, $MARKET_COUNT) { token := add(token, 1) } {
            mstore(add($CANDIDATES, shl(5, token)), not(0))
        }
        for { let at := 0 } lt(at, calldatasize()) { at := add(at, 256) } {
            mstore($end, add($OUTPUT, at))
            if iszero(mload($NOW)) { see_time() }
            switch new(3)
            case $REPORT { see_prices(token_of(new(4)), price_bit(token_of(new(4)), div(new(6), 100000))) }
            case $SWAP { see_swap(market_of(0)) }
            case $PLACE { see_order(token_of(new(4))) }
        }
        for { let token := 0 } lt(token, $MARKET_COUNT) { token := add(token, 1) } {
            let prices := mload(add($CANDIDATES, shl(5, token)))
            let above := log_of(and(prices, sub(0, prices)))
            mstore8(add($STREAM, token), above)
            mstore8(add(add($TOKENS, $PRICE_BYTE), shl(5, token)), above)
        }
        let time := and(sub(mload($NOW), $LAUNCH), 0xffffff)
        mstore($NOW, add($LAUNCH, time))
        mstore(add($STREAM, $MARKET_COUNT), shl(232, time))
    }

    function see_time() {
        if is_user(new(0)) { mstore($NOW, sub(new(2), and(habit(user_of(new(0))), 0xffff))) }
        if is_wallet(new(0)) { mstore($NOW, sub(new(2), $WALLET_PATIENCE)) }
    }

    function see_swap(token) {
        let lot := lot_of(token)
        let prices := 0
        let is_buy := buys(0)
        for { let keeps := $KEEPS } keeps { keeps := shr(16, keeps) } {
            let keep := and(keeps, 0xffff)
            let fair := div(add(mul(new(7), 10000), sub(keep, 1)), keep)
            let low := div(add(mul(fair, lot), sub(new(6), 1)), new(6))
            let high := div(sub(mul(div(add(mul(new(7), 10000), 9999), keep), lot), sub(1, lot)), new(6))
            if is_buy {
                low := add(div(mul(new(6), lot), add(div(add(mul(new(7), 10000), 9999), keep), 1)), 1)
                high := div(mul(new(6), lot), fair)
            }
            if iszero(lt(high, low)) { prices := or(prices, price_bits(token, low, high)) }
        }
        see_prices(token, prices)
    }

    // A ladder's first order is one step from the price, and its second shows the step.
    function see_order(token) {
        find_last()
        if resumes($PLACE) { leave }
        let prices := 0
        for { let steps := $STEPS } steps { steps := shr(16, steps) } {
            let step := mul(and(steps, 0xffff), sub(1, shl(1, new(5))))
            prices := or(prices, price_bit(token, sub(new(6), step)))
        }
        see_prices(token, prices)
        see_prices(token, price_bit(token, sub(shl(1, new(6)), later(6))))
    }

    // A set of prices has a bit for each byte that the header could have. Until then, a price is its lowest.
    function see_prices(token, prices) {
        let at := add($CANDIDATES, shl(5, token))
        if and(prices, mload(at)) { mstore(at, and(prices, mload(at))) }
    }

    function price_bit(token, price) -> prices { prices := shl(sub(price, price_of(token)), 1) }

    function price_bits(token, low, high) -> prices {
        prices := sub(shl(1, price_bit(token, high)), price_bit(token, low))
    }

    function encode_story() {
        let start := mload($end)
        mstore($start, start)
        mstore($penalty, 0)
        encode_head()
        mcopy($SAVED, $last, $STATE_BYTES)
        mstore($best, $BLANK)
        mstore($best_score, 100000)
        mstore($is_done, 0)
        try_bodies()
        if iszero(mload($is_done)) {
            begin_trial()
            run_body(mload($best))
        }
        pack_digits()
        if mload($penalty) {
            for { let at := start } lt(at, mload($end)) { at := add(at, 32) } {
                let word := calldataload(sub(at, $OUTPUT))
                if xor(word, mload(at)) { encode_patch(at, word) }
            }
        }
    }

    function encode_head() {
        find_last()
        if mload($last) {
            let count := distance()
            let is_short := lt(calldatasize(), 20000)
            if and(is_short, and(iszero(lt(count, $NEAREST)), iszero(gt(count, $FARTHEST)))) {
                again_head($DISTANCE_RANGE)
                leave
            }
            let drift := sub(new(1), nonce_of(user_of(new(0))))
            if iszero(and(gt(count, $FARTHEST), and(is_user(new(0)), lt(drift, $DRIFTS)))) {
                run_far()
                leave
            }
            mstore($last, 0)
        }
        switch shr(12, lookup(new(0)))
        case $IS_USER { user_head(shr(16, habit(user_of(new(0))))) }
        case $IS_WALLET {
            let count := new(1)
            wallet_head($WALLET_RANGE)
        }
        default {
            put_raw(new(0), 20)
            run_stranger()
        }
        let has_deadline := eq(mload($deadline), new(2))
        if and(has_deadline, eq(mload($nonce), new(1))) { leave }
        switch and(has_deadline, lt(sub(new(1), mload($nonce)), 17))
        case 0 { run_restate() }
        default { run_skip() }
    }

    function begin_trial() { mcopy($last, $SAVED, $STATE_BYTES) }

    // The result says whether the trial stands, which it does if it is right. Otherwise it is scored and undone.
    function end_trial(body) -> stands {
        let written := sub(mload($end), mload($start))
        if or(iszero(written), gt(position(), calldatasize())) { reject() }
        stands := iszero(mload($penalty))
        mstore($is_done, stands)
        if stands { leave }
        let score := sub(mload($penalty), add(written, shr(1, written)))
        if slt(score, mload($best_score)) {
            mstore($best_score, score)
            mstore($best, body)
        }
        begin_trial()
    }

    function reject() { mstore($penalty, add(mload($penalty), 1000000)) }

    function encode_patch(at, word) {
        let length := add(shr(3, log_of(word)), 1)
        put_raw(word, length)
        mstore($wanted, or(shl(3, sub(sub(mload($end), 32), at)), length))
        run_patch()
        pack_digits()
    }

    function put_raw(word, length) { mstore(add($STREAM, mload($RAW)), shl(sub(256, shl(3, length)), word)) }

    function put_digit(digit, radix, scale, divisor) {
        mstore($junk, div(add(mul(digit, scale), mload($junk)), divisor))
        mstore($value, add(mload($value), mul(digit, mload($radix))))
        mstore($radix, mul(mload($radix), radix))
    }

    // The digits since the last head go into one word.
    function pack_digits() {
        if gt(mload($radix), div(shr($JUNK_BITS, not(0)), mload($word_radix))) {
            mstore(add($WORDS, mload($word_bytes)), mload($word))
            mstore($word_bytes, add(mload($word_bytes), 32))
            mstore($word, 0)
            mstore($word_radix, 1)
        }
        mstore($word, add(mload($word), mul(mload($value), mload($word_radix))))
        mstore($word_radix, mul(mload($word_radix), mload($radix)))
        mstore($value, 0)
        mstore($radix, 1)
    }

    // The last word overlaps the raw bytes, and its own bytes make up the right remainder.
    function finish() {
        let radix := mload($word_radix)
        let at := add($STREAM, mload($RAW))
        mstore(at, 0)
        at := add(at, add(shr(3, log_of(radix)), 1))
        if lt(at, add($STREAM, 32)) { at := add($STREAM, 32) }
        let above := mload(sub(at, 32))
        let seen := and(above, shr($JUNK_BITS, not(0)))
        mstore(sub(at, 32), add(above, addmod(mload($word), sub(radix, mod(seen, radix)), radix)))
        for { let left := mload($word_bytes) } left { at := add(at, 32) } {
            left := sub(left, 32)
            mstore(at, mload(add($WORDS, left)))
        }
        return($STREAM, sub(at, $STREAM))
    }

    // These mean what they do in the decoder. A wrong word adds about the price of its patch to the penalty.
    function write(word) {
        let at := mload($end)
        mstore(at, word)
        mstore($end, add(at, 32))
        let truth := calldataload(sub(at, $OUTPUT))
        if xor(word, truth) { mstore($penalty, add(mload($penalty), shl(shl(1, gt(shr(80, truth), 0)), 450))) }
    }

    function encoded(at) -> word { word := mload(add($STREAM, at)) }

    function user(at) -> account {
        codecopy(add($USER, 12), add(sub(codesize(), $MAX_CODE_BYTES), at), $USER_BYTES)
        account := mload($USER)
    }

    function derive(start, salt) -> hash {
        mstore(add(start, $SALT), salt)
        hash := keccak256(start, 85)
    }

    // These find the values of fields, and decide which bodies to try.
    function position() -> at { at := sub(mload($end), $OUTPUT) }
    function new(index) -> word { word := calldataload(add(position(), shl(5, index))) }
    function distance() -> calls { calls := shr(8, sub(mload($end), mload($last))) }
    function repeats(index) -> yes { yes := eq(new(index), mload(add(mload($last), shl(5, index)))) }
    function is_user(account) -> yes { yes := eq(shr(12, lookup(account)), $IS_USER) }
    function is_wallet(account) -> yes { yes := eq(shr(12, lookup(account)), $IS_WALLET) }
    function user_of(account) -> index { index := index_of(account, $IS_USER) }
    function wallet_of(account) -> index { index := index_of(account, $IS_WALLET) }
    function token_of(account) -> index { index := index_of(account, $IS_TOKEN) }
    function entry_of(token) -> entry { entry := mload(add($TOKENS, shl(5, token))) }
    function lot_of(token) -> lot { lot := and(entry_of(token), sub(shl($LOT_BITS, 1), 1)) }
    function price_of(token) -> price { price := mod(entry_of(token), $PRICE_MODULUS) }
    function habit(index) -> head_and_patience { head_and_patience := data(sub($HABITS, mul(3, index)), 3) }
    function nonce_of(index) -> nonce { nonce := data(sub($RECORDS, add(mul($USER_BYTES, index), 20)), 2) }

    function follows(calls, selector) -> yes {
        let at := add(position(), shl(8, calls))
        yes := and(eq(calldataload(at), mload($sender)), eq(calldataload(add(at, 96)), selector))
    }

    function resumes(selector) -> yes {
        if mload($last) { yes := eq(calldataload(add(sub(mload($last), $OUTPUT), 96)), selector) }
    }

    // The result is a word of the sender's next call, or 0.
    function later(index) -> word {
        let sender := new(0)
        for { let at := add(position(), 256) } lt(at, calldatasize()) { at := add(at, 256) } {
            if eq(calldataload(at), sender) {
                word := calldataload(add(at, shl(5, index)))
                leave
            }
        }
    }

    // Addresses are long, and an odd argument is short.
    function has_token(calls, token) -> yes {
        let word := new(add(shl(3, calls), 4))
        yes := or(eq(word, shr(96, entry_of(token))), iszero(shr(40, word)))
    }

    function rungs() -> calls {
        let token := likely_token()
        for { calls := 1 } and(lt(calls, 5), follows(calls, $PLACE)) { calls := add(calls, 1) } {
            if iszero(has_token(calls, token)) { break }
        }
    }

    function first_step(token) -> step {
        step := sub(new(6), price_of(token))
        if gt(add(step, 32), 63) { step := sdiv(sub(later(6), price_of(token)), 2) }
    }

    function first_size(token) -> size {
        size := new(7)
        if mod(size, mul(10, lot_of(token))) { size := later(7) }
    }

    function reported() -> token {
        token := token_of(new(4))
        if and(iszero(shr(40, new(4))), follows(1, $REPORT)) { token := sub(token_of(new(12)), 1) }
    }

    function reports(token) -> calls {
        for { calls := 1 } and(lt(calls, 6), follows(calls, $REPORT)) { calls := add(calls, 1) } {
            if or(eq(add(token, calls), $MARKET_COUNT), iszero(has_token(calls, add(token, calls)))) { break }
        }
    }

    function find_last() {
        let sender := new(0)
        mstore($last, 0)
        for { let at := position() } at {} {
            at := sub(at, 256)
            if eq(calldataload(at), sender) {
                mstore($last, add($OUTPUT, at))
                leave
            }
        }
    }

    // If the token is the call's odd argument, the sender's next or previous call may have it. Failing that, any token
    // whose lot fits the amount will do.
    function likely_token() -> token {
        let found := lookup(new(4))
        if iszero(found) { found := lookup(later(4)) }
        if and(iszero(found), gt(mload($last), 0)) { found := lookup(mload(add(mload($last), 128))) }
        token := and(found, 15)
        if found { leave }
        for { let other := 0 } iszero(gt(other, $MARKET_COUNT)) { other := add(other, 1) } {
            let lot := lot_of(other)
            if and(iszero(mod(new(6), mul(10, lot))), lt(div(new(6), lot), 10000000)) { token := other }
        }
    }

    function buys(calls) -> yes {
        let dollar := shr(96, entry_of($MARKET_COUNT))
        let sold := new(add(shl(3, calls), 4))
        let bought := new(add(shl(3, calls), 5))
        yes := or(eq(sold, dollar), and(iszero(shr(40, sold)), iszero(eq(bought, dollar))))
    }

    function market_of(calls) -> token { token := token_of(new(add(shl(3, calls), add(4, buys(calls))))) }

    function slip_of(fair) -> index {
        for { let keeps := $KEEPS } gt(keeps, 0xffff) { keeps := shr(16, keeps) } {
            if eq(div(mul(fair, and(keeps, 0xffff)), 10000), new(7)) { break }
            index := add(index, 1)
        }
    }

    function spell(lots) -> index {
        index := lots_of(lots)
        if lt(index, 4) {
            mstore($wanted, lots)
            run_digits()
        }
    }

    function lots_of(lots) -> index {
        let found := lookup(lots)
        index := power_of(lots)
        if eq(shr(12, found), $IS_ROUND) { index := add(4, and(found, 15)) }
    }

    function power_of(lots) -> power { power := add(add(gt(lots, 9990), gt(lots, 99900)), gt(lots, 999000)) }
    function digits_of(lots) -> digits { digits := div(lots, exp(10, add(power_of(lots), 1))) }

    // If the recipient is the call's odd argument, the memo has the number.
    function payee() -> count {
        count := wallet_of(new(5))
        if count { leave }
        for { let index := 8 } lt(index, 12) { index := add(index, 1) } {
            count := add(mul(count, 10), and(byte(index, new(7)), 15))
        }
    }

    // The result is an index into the successors of the block `raise`.
    function next_salary() -> change {
        if or(iszero(follows(0, $TRANSFER)), gt(sub(mload($end), mload($start)), 1536)) { leave }
        let gap := sub(payee(), mload($number))
        if gt(sub(gap, 1), 1) { leave }
        change := gap
        if gt(add(mod(mload($number), 10), gap), 9) { change := 3 }
        if eq(new(6), mload($amount)) { leave }
        change := add(4, shl(1, eq(change, 1)))
        if lt(lots_of(div(new(6), mload($lot))), 4) { change := 5 }
    }

    // An order is hashed as it was written, so one that awaits a patch is cancelled by a later body.
    function cancels(calls) -> yes { yes := and(follows(calls, $CANCEL), iszero(mload($penalty))) }

    function cancels_two(age) -> yes {
        if follows(1, $CANCEL) { yes := eq(keccak256(sub(mload($end), shl(8, sub(age, 1))), 256), new(13)) }
        yes := and(yes, gt(age, 1))
    }

    function age_of_order() -> age {
        for { age := 1 } and(lt(age, 33), iszero(gt(shl(8, age), position()))) { age := add(age, 1) } {
            let at := sub(mload($end), shl(8, age))
            if eq(mload(at), new(0)) {
                if eq(keccak256(at, 256), new(5)) { leave }
            }
        }
        age := 1
    }

    // The result counts calls back from the sender's previous one.
    function age_of_burn() -> age {
        for {} and(lt(age, 15), iszero(lt(mload($last), add($OUTPUT, shl(8, age))))) { age := add(age, 1) } {
            let at := sub(mload($last), shl(8, age))
            if and(eq(mload(at), new(0)), eq(mload(add(at, 96)), $BURN)) { leave }
        }
        age := 0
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

    function index_of(key, kind) -> index {
        let found := lookup(key)
        index := mul(and(found, 0xfff), eq(shr(12, found), kind))
    }

    // A slot of the hash table has a fingerprint in 16 bits, a kind in 4 and an index in 12.
    function lookup(key) -> found {
        for { let back := sub($SLOTS, shl(2, mod(key, $SLOT_COUNT))) } 1 { back := sub(back, 4) } {
            let slot := data(back, 4)
            if iszero(slot) { leave }
            if eq(shr(16, slot), mod(key, $FINGERPRINTS)) {
                found := and(slot, 0xffff)
                leave
            }
        }
    }

    // A table's name stands for its distance from the end of the code.
    function data(back, length) -> value {
        codecopy($SCRATCH, sub(codesize(), back), 32)
        value := shr(sub(256, shl(3, length)), mload($SCRATCH))
    }

    $GENERATED
}
