// Forecasts of the whales. Each keeps the settings that explain all that its whale has done, and lets those vote.

// What the whales react to. `fell` has 4 days of signs for each asset, and `gas` is in thousandths of the usual.
// `left` has 16 days of withdrawals for each pool. The latest is always the lowest.
struct Signals { int256 round; int256[3] moves; uint256 facts; uint256 fell; uint256 gas; uint256 left; }

// The chances that a whale withdraws today and tomorrow, in thousandths.
struct Forecast { int256 today; int256 tomorrow; }

// Each is told whether its whale withdrew yesterday, and changes its memo, which starts at `memo[at]`.
library Whales {
    uint256 constant BYTES = type(uint256).max / 0xff;
    uint256 constant SHORTS = type(uint256).max / 0xffff;
    uint256 constant SPAN = 4000; // of the range of a hidden bar

    // The memo has a bit for each cycle that has been ruled out.
    function payroll(Forecast memory f, Signals memory s, bool, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        uint256 lived = s.round > 16 ? 0xffff : (1 << uint256(s.round)) - 1;
        uint256 past = s.left & 0xffff;
        memo[at] |= (past ^ (past & 1) * 0xffff) & lived;
        uint256 alive = ~memo[at] & 0xff00;
        for (uint256 cycle = 8; cycle < 16; cycle++) {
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

    // For each asset, the memo has the patterns after which it left, those after which it stayed, and the last one.
    function chartist(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        (int256 total, int256 today, int256 tomorrow, uint256 next) = (1, 0, 0, 0);
        for (uint256 i; i < 3; i++) {
            uint256 own = memo[at] >> 64 * i;
            uint256 leaves = own & 0xffff | (left ? own >> 32 & 0xffff : 0);
            uint256 stays = own >> 16 & 0xffff | (left ? 0 : own >> 32 & 0xffff);
            uint256 pattern = s.fell >> 4 * i & 15;
            next |= (leaves | stays << 16 | 1 << 32 + pattern) << 64 * i;
            (int256 known, int256 open) = (_count(leaves), 16 - _count(leaves | stays));
            if (leaves & stays != 0 || known > 2) continue;
            int256 weight = known == 2 ? int256(2) : known == 1 ? 1 + 2 * open : open * open;
            total += weight;
            if (leaves >> pattern & 1 == 1) today += 1000 * weight;
            else if (stays >> pattern & 1 == 0) today += 1000 * weight * (2 - known) / (open + 1);
            if (leaves >> 2 * pattern % 16 & 3 != 0) tomorrow += 500 * weight;
        }
        memo[at] = next;
        (f.today, f.tomorrow) = (today / total, tomorrow / total);
    }}

    function vester(Forecast memory f, Signals memory s, bool left, uint256[$memo_words] memory memo, uint256 at) internal pure { unchecked {
        if (left) memo[at + 3] += 128;
        (int256 claimed, uint256 cuts, uint256 nextCuts) = (int256(memo[at + 3]), 0, 0);
        for (int256 rate = 27; rate >= 12; rate--) {
            int256 vested = rate * (s.round + 1) - claimed;
            cuts = cuts << 16 | _cut(vested, 0, 128);
            nextCuts = nextCuts << 16 | _cut(vested + rate, 0, 128);
        }
        f.today = _narrow(s, left, memo, at, 16, cuts);
        f.tomorrow = _vote(memo, at, nextCuts) - f.today;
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
