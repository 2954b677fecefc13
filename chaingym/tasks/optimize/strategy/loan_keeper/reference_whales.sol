// Forecasts of the whales. Each keeps the settings that explain all that its whale has done, and lets those vote.

// What the whales react to. `gas` is in thousandths of the usual, and `allCents` is the sum of its prices so far.
// `left` has 16 days of withdrawals for each pool. The latest is always the lowest.
struct Signals { int256 round; int256[3] moves; uint256 facts; uint256 allCents; uint256 gas; uint256 left; }

// The chances that a whale withdraws today and tomorrow, in thousandths.
struct Forecast { int256 today; int256 tomorrow; }

// Each is told whether its whale withdrew yesterday, and changes its memo, which starts at `memo[at]`.
library Whales {
    uint256 constant BYTES = type(uint256).max / 0xff;
    uint256 constant SHORTS = type(uint256).max / 0xffff;
    uint256 constant SPAN = 4000; // of the range of a hidden bar
    uint256 constant LANE = 2 ** 41 - 1;
    uint256 constant INVERSES = $inverses; // modulo 41, in 6 bits each

    // The memo has a bit for each cycle that has been ruled out.
    function payroll(Forecast memory f, Signals memory s, bool, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        uint256 lived = s.round > 16 ? 0xffff : (1 << uint256(s.round)) - 1;
        uint256 past = s.left & 0xffff;
        memo[at] |= (past ^ (past & 1) * 0xffff) & lived;
        uint256 alive = ~memo[at] & 0xff00;
        for (uint256 cycle = 8; alive >> cycle != 0; cycle++) {
            if (alive >> cycle & 1 == 0) continue;
            uint256 paydays = past & (1 << cycle) - 1;
            if (paydays == 0 && lived >> cycle > 0) alive &= ~(1 << cycle);
            paydays &= paydays - 1;
            if (paydays & paydays - 1 != 0) alive &= ~(1 << cycle);
        }
        f.today = _share(alive & past << 1, alive);
        f.tomorrow = _share(alive & past << 2, alive);
    }}

    function marginTrader(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        (uint256 drawdowns, uint256 cuts, uint256 nextCuts) = (0, 0, 0);
        for (uint256 i; i < 3; i++) {
            int256 drawdown = max((left ? int256(0) : lane(memo[at + 3], int256(i))) - s.moves[i], 0);
            drawdowns |= uint256(drawdown) << 32 * i;
            cuts |= _cut(drawdown, 200, 500) << 16 * i;
            nextCuts |= _cut(drawdown + 170, 200, 500) << 16 * i;
        }
        memo[at + 3] = drawdowns;
        f.today = _narrow(s, left, memo, at, 3, cuts);
        f.tomorrow = 60 + (_vote(memo, at, nextCuts) - f.today) / 4;
    }}

    // The memo has a bit for each rule that has been ruled out, and then one for each that said to withdraw.
    function committee(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        memo[at] |= left ? ~memo[at + 1] : memo[at + 1];
        uint256[12] memory refuted = [$refuted]; // by each fact's being false, or true
        uint256 votes = 2 ** 160 - 1;
        uint256 alive = votes & ~memo[at];
        for (uint256 i; i < 6; i++) votes &= ~refuted[2 * i + (s.facts >> i & 1)];
        memo[at + 1] = votes;
        f.today = _share(votes & alive, alive);
    }}

    function bridge(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        uint256 cuts = memo[at + 3];
        f.today = _narrow(s, left, memo, at, 8, cuts);
        memo[at + 3] = cuts = cuts << 16 | _cut(int256(s.gas), 1350, 1800);
        f.tomorrow = _vote(memo, at, cuts);
    }}

    function desk(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        (int256 along, int256 across, uint256 cuts) = (1000 * s.moves[0], 1000 * s.moves[2], 0);
        for (uint256 i; i < 8; i++) {
            cuts |= _cut(along < 0 ? -along : along, 150_000, 300_000) << 16 * (along < 0 ? i + 8 : i);
            (along, across) = ((92_388 * along + 38_268 * across) / 1e5, (92_388 * across - 38_268 * along) / 1e5);
        }
        f.today = _narrow(s, left, memo, at, 16, cuts);
    }}

    function operator(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        uint256 spell = memo[at + 3] = (left ? 0 : memo[at + 3]) + s.gas + (1 << 32);
        (int256 spent, int256 waited, uint256 cuts, uint256 nextCuts) = (lane(spell, 0), lane(spell, 1), 0, 0);
        for (int256 wage = 1400; wage >= 0; wage -= 200) {
            cuts = cuts << 16 | _cut(spent + waited * wage, 9000, 15_000);
            nextCuts = nextCuts << 16 | _cut(spent + 1090 + (waited + 1) * wage, 9000, 15_000);
        }
        f.today = _narrow(s, left, memo, at, 8, cuts);
        f.tomorrow = _vote(memo, at, nextCuts) - f.today;
    }}

    function raffle(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal view { unchecked {
        f.today = _crack(left, memo, at, uint256(s.moves[0] % 41 + 41), uint256(s.moves[1] % 41 + 41), $reserve + 5000);
    }}

    function sweeper(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal view {
        f.today = _crack(left, memo, at, uint256(s.round), s.allCents, $reserve);
    }

    // The memo has a bit for each trio that has been ruled out, and above those one for each that said to withdraw.
    function follower(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        uint256 alive = ~(memo[at] | (left ? ~memo[at] : memo[at]) >> 64) & 2 ** 56 - 1;
        uint256[8] memory trios = [$trios]; // that each whale is in
        (uint256 one, uint256 two) = (0, 0);
        for (uint256 i; i < 8; i++) {
            if (s.left >> 16 * i & 3 != 0) (one, two) = (one | trios[i], two | one & trios[i]);
        }
        memo[at] = ~alive & 2 ** 56 - 1 | two << 64;
        f.today = _share(two & alive, alive);
        f.tomorrow = 100 + f.today * 2 / 5;
    }}

    // Forecasts a whale that withdraws when `a * u + b * w + c` is under 6, modulo 41. Its tickets on two days of
    // withdrawal, the anchors, have 6 values each. With `b` they fix the rule, so only 6 * 6 * 41 rules are possible.
    // Six words have a bit for each that has been ruled out. The seventh is a stack of the days that are yet to be
    // used, and the eighth has yesterday and the anchors. A day is 16 bits: a mark, whether it withdrew, `u` and `w`.
    function _crack(bool left, uint256[$memo_words] memory memo, uint256 at, uint256 u, uint256 w, uint256 reserve)
        private view returns (int256)
    { unchecked {
        (uint256 yesterday, uint256 anchors, uint256 stack) = (memo[at + 7] & 0xffff, memo[at + 7] >> 16, memo[at + 6]);
        if (left && anchors >> 16 == 0 && (anchors ^ yesterday) >> 6 != 0) anchors = anchors << 16 | yesterday;
        else stack = stack << 16 | yesterday | (left ? 0x1000 : 0);
        uint256 today = 0x8000 | u % 41 << 6 | w % 41;
        (memo[at + 6], memo[at + 7]) = (stack, anchors << 16 | today);
        if (anchors >> 16 == 0) return 146;
        while (stack != 0 && gasleft() > reserve) {
            _poll(memo, at, anchors, stack & 0xffff, true);
            stack >>= 16;
        }
        memo[at + 6] = stack;
        return gasleft() > reserve ? _poll(memo, at, anchors, today, false) : int256(146);
    }}

    // Asks each rule about a day. For a past day it rules out the wrong ones, and otherwise it returns the chance.
    function _poll(uint256[$memo_words] memory memo, uint256 at, uint256 anchors, uint256 day, bool isPast)
        private pure returns (int256)
    { unchecked {
        (uint256 winning, uint256 perWord, uint256 perLane) = _tickets(anchors, day);
        (int256 inFavour, int256 total) = (0, 0);
        for (uint256 word; word < 6; word++) {
            uint256 alive = ~memo[at + word] & 2 ** 246 - 1;
            if (alive == 0) continue;
            uint256 votes = _votes(winning, word * perWord, perLane);
            if (isPast) memo[at + word] |= day & 0x1000 == 0 ? votes : ~votes;
            else (inFavour, total) = (inFavour + _count(votes & alive), total + _count(alive));
        }
        return 1000 * inFavour / max(total, 1);
    }}

    // A day's ticket is a blend of the anchors' tickets, plus `b * slope`. Returns the values of `b` that win where the
    // blend is 0, twice in a row, and how far each anchor's ticket rotates them. If the slope is 0, so is `winning`.
    function _tickets(uint256 anchors, uint256 day) private pure returns (uint256 winning, uint256 perWord, uint256 perLane) { unchecked {
        (uint256 u0, uint256 w0) = (anchors >> 6 & 63, anchors & 63);
        uint256 blend = ((day >> 6 & 63) + 41 - u0) * _inverse((anchors >> 22 & 63) + 41 - u0) % 41;
        uint256 slope = ((day & 63) + 41 - w0 + (w0 + 41 - (anchors >> 16 & 63)) * blend) % 41;
        uint256 inverse = _inverse(slope);
        if (slope != 0) assembly {
            winning := or(or(1, shl(inverse, 1)), or(shl(mulmod(2, inverse, 41), 1), shl(mulmod(3, inverse, 41), 1)))
            winning := or(winning, or(shl(mulmod(4, inverse, 41), 1), shl(mulmod(5, inverse, 41), 1)))
            winning := or(winning, shl(41, winning))
        }
        (perWord, perLane) = ((42 - blend) * inverse, blend * inverse);
    }}

    // Returns six lanes of 41 bits, with a bit for each `b` that wins. The loop is written out to save gas.
    function _votes(uint256 winning, uint256 shift, uint256 perLane) private pure returns (uint256 votes) { assembly {
        switch winning
        case 0 {
            for { let i := 0 } lt(i, 6) { i := add(i, 1) } {
                votes := or(shl(41, votes), mul(lt(addmod(shift, mul(i, perLane), 41), 6), LANE))
            }
        }
        default {
            votes := and(shr(mod(shift, 41), winning), LANE)
            shift := add(shift, perLane)
            votes := or(shl(41, votes), and(shr(mod(shift, 41), winning), LANE))
            shift := add(shift, perLane)
            votes := or(shl(41, votes), and(shr(mod(shift, 41), winning), LANE))
            shift := add(shift, perLane)
            votes := or(shl(41, votes), and(shr(mod(shift, 41), winning), LANE))
            shift := add(shift, perLane)
            votes := or(shl(41, votes), and(shr(mod(shift, 41), winning), LANE))
            votes := or(shl(41, votes), and(shr(addmod(shift, perLane, 41), winning), LANE))
        }
    }}

    // The inverse of 0 is taken to be 1.
    function _inverse(uint256 number) private pure returns (uint256) {
        unchecked { return INVERSES >> number % 41 * 6 & 63; }
    }

    // For up to 16 settings, three words hold the bounds on a hidden bar, and the cut below which it meant a withdrawal.
    // Narrows the bounds by yesterday's cuts, keeps today's, and returns the chance of a withdrawal.
    function _narrow(Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at, uint256 settings, uint256 cuts)
        private pure returns (int256)
    { unchecked {
        if (s.round == 0) memo[at + 1] = SPAN * SHORTS >> 256 - 16 * settings;
        else memo[left ? at + 1 : at] = memo[at + 2];
        memo[at + 2] = _between(cuts, memo[at], memo[at + 1]);
        return _vote(memo, at, cuts);
    }}

    function _vote(uint256[$memo_words] memory memo, uint256 at, uint256 cuts) private pure returns (int256) { unchecked {
        (uint256 lows, uint256 highs) = (memo[at], memo[at + 1]);
        return int256(1000 * ((_between(cuts, lows, highs) - lows) * SHORTS >> 240) / (((highs - lows) * SHORTS >> 240) + 1));
    }}

    // Clips each lane.
    function _between(uint256 word, uint256 lows, uint256 highs) private pure returns (uint256) { unchecked {
        word ^= (word ^ lows) & (((lows | SHORTS << 15) - word) >> 15 & SHORTS) * 0xffff;
        return word ^ (word ^ highs) & (((word | SHORTS << 15) - highs) >> 15 & SHORTS) * 0xffff;
    }}

    function _cut(int256 value, int256 lowest, int256 highest) private pure returns (uint256 cut) {
        assembly { if sgt(value, lowest) {
            cut := SPAN
            if lt(value, highest) { cut := div(mul(sub(value, lowest), SPAN), sub(highest, lowest)) }
        } }
    }

    function _share(uint256 votes, uint256 alive) private pure returns (int256) {
        unchecked { return 1000 * _count(votes) / max(_count(alive), 1); }
    }

    function _count(uint256 bits) private pure returns (int256) { unchecked {
        bits -= bits >> 1 & 0x55 * BYTES;
        bits = (bits & 0x33 * BYTES) + (bits >> 2 & 0x33 * BYTES);
        return int256((bits + (bits >> 4) & 15 * BYTES) * BYTES >> 248);
    }}
}
