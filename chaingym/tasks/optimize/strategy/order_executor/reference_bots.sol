// Forecasts of the bots. Each keeps the settings that explain all that its bot has done, and lets those vote.

// What the bots react to. `moves` has the last 10 moves in lanes of 24 bits, the latest lowest.
// `history` has what each pool's bot bought 1 to 8 rounds ago: a byte each, in hundredths of a lot, 64 bits to a pool.
struct Signals { int256 round; int256 price; uint256 moves; int256 dearness; int256 basis; uint256[2] history; }

// The chance that a bot buys now, and how much, in thousandths. `sure` is the chance that it buys in `until` rounds.
struct Forecast { int256 chance; int256 size; int256 until; int256 sure; }

// Each is given its bot's last purchase in thousandths of a lot, and its memo, and returns the next memo.
library Bots {
    uint256 constant DICE = $dice; // the rounds of the generator's cycle in which it buys

    // The memo has a bit for each round with a purchase, and above those one for each round with two.
    // The first purchase gives one saver's phase, and the first that it cannot explain gives the other's.
    function savers(Forecast memory f, Signals memory s, int256 bought, uint256 memo) internal pure returns (uint256) { unchecked {
        uint256 round = uint256(s.round);
        if (bought > 0) memo |= uint256(bought > 1500 ? 1 << 128 | 1 : 1) << round - 1;
        uint256 lived = (1 << round) - 1;
        f.chance = 220 + 40 * s.round;
        if (memo == 0) return memo;
        uint256[3] memory votes; // in all, for two purchases now, and in lanes for one in 0 to 7 rounds
        uint256[3] memory other = [type(uint256).max, 0, 0];
        for (uint256 period = 6; period < 14; period++) {
            uint256 first = _schedule(memo, period);
            if (first == 0 || first & lived & ~memo != 0 || memo >> 128 & ~first != 0) continue;
            uint256 rest = memo & lived & ~first | memo >> 128;
            if (rest != other[0]) _explain(other, rest, round);
            uint256 due = _spread(first >> round);
            votes[0] += 1000 / period * other[1];
            votes[1] += 1000 / period * (due & 1) * uint32(other[2]);
            votes[2] += 1000 / period * (due * other[1] | other[2] & ~(due * 0xffffffff));
        }
        int256 total = int256(votes[0]) + 1;
        f.chance = 1000 * lane(votes[2], 0) / total;
        if (int256(2 * votes[1]) > lane(votes[2], 0)) f.size = 2000;
        for (int256 rounds = 5; rounds > 0; rounds--) {
            int256 sure = 1000 * lane(votes[2], rounds) / total;
            if (sure > 450) (f.until, f.sure) = (rounds, sure);
        }
        return memo;
    }}

    // The memo has the wait, the bounds on the patience, and the patience at which it would have harvested.
    function harvester(Forecast memory f, Signals memory s, int256 bought, uint256 memo) internal pure returns (uint256) { unchecked {
        (int256 waited, int256 low, int256 high) = (lane(memo, 0) + 1, lane(memo, 1), lane(memo, 2));
        if (s.round == 0) (low, high) = (4000, 8000);
        else if (bought > 0) (waited, high) = (1, min(high, lane(memo, 3) + 3));
        else low = max(low, lane(memo, 3) - 3);
        int256 ripeness = waited * 1e6 / (1000 + s.dearness / 2);
        (f.chance, f.size) = (clip((ripeness - low) * 1000 / max(high - low, 1), 0, 1000), min(200 * waited, 2000));
        f.until = clip(((low + high) * (4000 + s.dearness) / 8000 + 500) / 1000 - (f.chance > 500 ? int256(0) : waited), 1, 7);
        f.sure = 200 + 400 / f.until;
        return pack(waited, low, high, ripeness);
    }}

    // The memo has a bit for each spacing and offset that has been ruled out, `votes` one for each that bought,
    // and `doubles` one for each that bought two lots.
    function grid(Forecast memory f, Signals memory s, int256 bought, uint256 memo, uint256 votes, uint256 doubles)
        internal pure returns (uint256, uint256, uint256)
    { unchecked {
        memo |= bought == 0 ? votes : bought > 1500 ? ~doubles : ~votes | doubles;
        int256 fall = -move(s.moves, 0);
        if (fall <= 0) return (memo, 0, 0);
        (votes, doubles) = (0, 0);
        for (uint256 shift; shift < 256; shift += 16) {
            if (memo >> shift & 0xffff == 0xffff) continue;
            int256 spacing = 800 + 50 * int256(shift >> 4);
            uint256 step = uint256((16 * s.price + 1_600_000 * spacing) / spacing);
            uint256 steps = uint256((16 * (s.price + fall) + 1_600_000 * spacing) / spacing) - step;
            votes |= _crossing(step, steps) << shift;
            if (steps > 16) doubles |= _crossing(step, steps - 16) << shift;
        }
        int256 buying = _count(votes & ~memo);
        f.chance = 1000 * buying / max(_count(~memo), 1);
        f.size = 2 * _count(doubles & ~memo) > buying ? int256(2000) : int256(1000);
        return (memo, votes, doubles);
    }}

    // The memo has a byte for each leader and delay, which is 0 until that is ruled out. A word has four pools.
    function copycat(Forecast memory f, Signals memory s, int256 bought, uint256 first, uint256 second)
        internal pure returns (uint256, uint256)
    { unchecked {
        (uint256 near, uint256 far) = (_nonzero(s.history[0]), _nonzero(s.history[1]));
        first |= bought > 0 ? ~(near >> 8) : near >> 8;
        second |= bought > 0 ? ~(far >> 8) : far >> 8;
        (uint256 a, uint256 b) = (~first & $near_leaders, ~second & $far_leaders);
        int256 alive = max(_sum(a + b), 1);
        int256 buying = _sum((a & near) + (b & far));
        f.chance = 1000 * buying / alive;
        if (buying > 0) f.size = 10 * (_total(s.history[0] & 255 * a) + _total(s.history[1] & 255 * b)) / buying;
        for (uint256 rounds = 5; rounds > 0; rounds--) {
            uint256 seen = ~(((1 << 8 * rounds) - 1) * LONGS);
            buying = _sum((a & near << 8 * rounds & seen) + (b & far << 8 * rounds & seen));
            if (2 * buying > alive) (f.until, f.sure) = (int256(rounds), 1000 * buying / alive);
        }
        return (first, second);
    }}

    // For each window, the memo has how far the lower and the upper bound on the bar have closed in.
    function trendFollower(Forecast memory f, Signals memory s, int256 bought, uint256 memo) internal pure returns (uint256 next) { unchecked {
        bool couldBuy = s.history[1] & 0xff00 == 0;
        int256 rise = move(s.moves, 0);
        int256 total = 1;
        int256 buying;
        for (uint256 i; i < 8; i++) {
            rise += move(s.moves, i + 1);
            (int256 low, int256 high) = (120 + int256(memo >> 32 * i & 0xffff), 600 - int256(memo >> (32 * i + 16) & 0xffff));
            if (low < high) {
                int256 root = int256(uint256($roots) >> 16 * i & 0xffff);
                int256 last = (rise - move(s.moves, 0) + move(s.moves, i + 2)) * 10_000 / root;
                if (bought > 0) high = clip(last + 1, low, high);
                else if (couldBuy) low = clip(last - 1, low, high);
                total += high - low;
                buying += clip(rise * 10_000 / root, low, high) - low;
            }
            next |= uint256(low - 120 | 600 - high << 16) << 32 * i;
        }
        if (bought == 0) f.chance = 1000 * buying / total;
        f.sure = 100 + 600 * buying / total * (1000 - f.chance) / 1000;
    }}

    // The memo has a bit for each place in the generator's cycle that has been ruled out.
    function dice(Forecast memory f, Signals memory s, int256 bought, uint256 memo) internal pure returns (uint256) { unchecked {
        if (s.round > 0) memo |= bought > 0 ? ~DICE : DICE;
        uint256 alive = ~(memo << 1 | memo >> 255);
        int256 total = max(_count(alive), 1);
        f.chance = 1000 * _count(alive & DICE) / total;
        for (uint256 rounds = 7; rounds > 0 && total < 4; rounds--) {
            if (alive & (DICE >> rounds | DICE << (256 - rounds)) != 0) (f.until, f.sure) = (int256(rounds), 1000 / total);
        }
        return ~alive;
    }}

    // For each band, the memo has a bit for being ruled out, one for having bought, and how far the price has strayed.
    function rebalancer(Forecast memory f, Signals memory s, int256 bought, uint256 memo) internal pure returns (uint256 next) { unchecked {
        int256 latest = move(s.moves, 0);
        uint256 wrong = bought > 0 ? 0 : 2;
        (int256 alive, int256 buying, int256 sizes) = (0, 0, 0);
        for (uint256 shift; shift < 256; shift += 16) {
            uint256 own = memo >> shift;
            if (own & 1 == 1 || own & 2 == wrong) { next |= 1 << shift; continue; }
            int256 band = 600 + 50 * int256(shift >> 4);
            int256 stray = (int256(int16(uint16(own))) >> 2) + latest;
            alive++;
            if (stray < -band) (buying, sizes, next) = (buying + 1, sizes - stray, next | 2 << shift);
            else if (stray <= band) (next, f.sure) = (next | (uint256(stray << 2) & 0xffff) << shift, max(650 - (stray + band) / 2, 0));
        }
        f.chance = 1000 * buying / max(alive, 1);
        if (buying > 0) f.size = min(sizes * 5 / 7 / buying, 2000);
    }}

    // A Kalman filter over the weights. `memo` has those and the last signals, and then two words of covariance.
    function fund(Forecast memory f, Signals memory s, int256 bought, uint256[3] memory memo)
        internal pure returns (uint256, uint256, uint256)
    { unchecked {
        int256[5] memory gain;
        int256[5] memory x = [move(s.moves, 1) * 4 / 3, move(s.moves, 2) * 4 / 3, move(s.moves, 3) * 4 / 3, _short(memo[0], 5), _short(memo[0], 6)];
        if (s.round == 0) (memo[1], memo[2]) = ($prior_first, $prior_second);
        (int256 score, int256 variance) = _project(memo, x, gain);
        int256 surprise = bought * 5 / 4 - score;
        int256 shrink = 1000;
        if (bought > 0) variance += 10 + bought * bought / (bought > 1850 ? int256(15_000) : int256(250_000));
        else (surprise, shrink) = _truncate(score, variance += 10);
        (uint256 weights, uint256 first, uint256 second) = (0, memo[1], memo[2]);
        for (uint256 i; i < 5; i++) {
            weights |= (uint256(_short(memo[0], i) + gain[i] * surprise / variance) & 0xffff) << 16 * i;
            int256 row = gain[i] * shrink * 10 / variance;
            uint256 change;
            for (uint256 j; j < 5; j++) change += uint256(row * gain[j] / 1000) << 16 * j;
            if (i < 3) first -= change << 80 * i;
            else second -= change << 80 * (i - 3);
        }
        memo[0] = weights | (uint256(s.dearness) & 0xffff) << 80 | (uint256(s.basis) & 0xffff) << 96;
        (memo[1], memo[2]) = (first, second);
        (x[2], x[1], x[0], x[3], x[4]) = (x[1], x[0], move(s.moves, 0) * 4 / 3, s.dearness, s.basis);
        (score, variance) = _project(memo, x, gain);
        int256 deviation = _root(variance + 5);
        f.chance = clip(500 + (score - 700) * 330 / deviation, 0, 1000);
        f.size = min((max(score, 700) + deviation * (1000 - f.chance) / 1200) * 4 / 5, 2000);
        return (memo[0], memo[1], memo[2]);
    }}

    function _short(uint256 word, uint256 index) private pure returns (int256) {
        unchecked { return int16(uint16(word >> 16 * index)); }
    }

    // Returns the score's mean and variance, and sets `gain` to its covariance with each weight.
    // The memo counts a covariance in ten-thousandths, from 32,768.
    function _project(uint256[3] memory memo, int256[5] memory x, int256[5] memory gain)
        private pure returns (int256 score, int256 variance)
    { unchecked {
        int256 offset = 32_768 * (x[0] + x[1] + x[2] + x[3] + x[4]);
        for (uint256 i; i < 5; i++) {
            uint256 row = i < 3 ? memo[1] >> 80 * i : memo[2] >> 80 * (i - 3);
            int256 sum = int256(row & 0xffff) * x[0] + int256(row >> 16 & 0xffff) * x[1] + int256(row >> 32 & 0xffff) * x[2];
            sum = (sum + int256(row >> 48 & 0xffff) * x[3] + int256(row >> 64 & 0xffff) * x[4] - offset) / 10_000;
            gain[i] = sum;
            variance += sum * x[i];
            score += _short(memo[0], i) * x[i];
        }
        return (score / 1000, max(variance / 1000, 0));
    }}

    // Returns how a normal score's mean moves, and the share of its variance that goes, if it is known to be weak.
    function _truncate(int256 score, int256 variance) private pure returns (int256, int256) { unchecked {
        int256 deviation = _root(variance);
        int256 z = clip((score - 700) * 1000 / deviation + 2000, 0, 4000);
        int256 shift = z < 2400 ? z * z / 5000 : z * 4 / 5 - 768;
        return (-shift * deviation / 1000, min(z * 3 / 10, 850));
    }}

    function _root(int256 x) private pure returns (int256 root) { unchecked {
        root = 150 + x / 2;
        root = (root + 1000 * x / root) / 2;
        root = (root + 1000 * x / root) / 2;
    }}

    // Returns the rounds of a schedule that starts with the first of these purchases, or 0 if that is too late.
    function _schedule(uint256 purchases, uint256 period) private pure returns (uint256 rounds) {
        assembly ("memory-safe") {
            let start := and(and(purchases, sub(0, purchases)), sub(shl(period, 1), 1))
            rounds := mul(start, div(sub(shl(mul(12, period), 1), 1), sub(shl(period, 1), 1)))
        }
    }

    // Sets `other` to these purchases, the votes of the savers that explain them, and those for one in 0 to 7 rounds.
    function _explain(uint256[3] memory other, uint256 rest, uint256 round) private pure { unchecked {
        (uint256 total, uint256 due) = (0, 0);
        for (uint256 period = 6; period < 14; period++) {
            uint256 share = 1000 / period;
            uint256 rounds = _schedule(rest, period);
            if (rest == 0) {
                if (period > round) (total, due) = (total + share * (period - round), due + share);
            } else if (rounds & (1 << round) - 1 == rest) {
                (total, due) = (total + share, due + share * _spread(rounds >> round));
            }
        }
        (other[0], other[1], other[2]) = (rest, total, due);
    }}

    // Puts each of the lowest 8 bits in a lane.
    function _spread(uint256 bits) private pure returns (uint256) {
        unchecked { return (bits & 0xff) * ((2 ** 248 - 1) / (2 ** 31 - 1)) & (2 ** 256 - 1) / (2 ** 32 - 1); }
    }

    // Returns the offsets at which a level lies within `steps` sixteenths of the spacing above `step`.
    function _crossing(uint256 step, uint256 steps) private pure returns (uint256) { unchecked {
        return ((0xffff0000 >> steps & 0xffff) | (steps > 15 ? 0xffff : 0)) * 0x10001 >> (step & 15) & 0xffff;
    }}

    function _nonzero(uint256 word) private pure returns (uint256) {
        unchecked { return ((word & 127 * BYTES) + 127 * BYTES | word) >> 7 & BYTES; }
    }

    // Adds up bytes whose sum is under 256.
    function _sum(uint256 word) private pure returns (int256) {
        unchecked { return int256(word * BYTES >> 248); }
    }

    function _total(uint256 word) private pure returns (int256) {
        unchecked { return int256(((word & 255 * SHORTS) + (word >> 8 & 255 * SHORTS)) * SHORTS >> 240); }
    }

    function _count(uint256 bits) private pure returns (int256) { unchecked {
        bits -= bits >> 1 & 0x55 * BYTES;
        bits = (bits & 0x33 * BYTES) + (bits >> 2 & 0x33 * BYTES);
        return _total(bits + (bits >> 4) & 15 * BYTES);
    }}
}
