// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

// Amounts are in USD, prices in ppm, and gains in cents. Chances, ratios and features are in thousandths.
struct Block { int256 round; int256 remaining; int256 gas; int256 dealerPrice; int256 basis; int256 move; }
struct Pool { int256 premium; int256 depth; int256 bought; int256 ahead; int256 sold; int256 taken; int256 victims; }
struct Swap { int256 amount; int256 limit; int256 tip; }
struct Figures { int256 fee; int256 lot; int256 jitter; int256 lurking; int256 boldness; int256 refill; }

// What is known of the whole market. The memo holds the first seven.
struct Outlook {
    int256 drift; int256 wild; int256 pressure; int256 exposure; int256 grudge; int256 tip; int256 gas;
    int256 left; int256 shadow; int256 remaining;
}

// What is known of a pool. `offered` is the last swap's amount, which is negative if it was private.
struct Belief {
    int256 lot; int256 sightings; int256 gap; int256 lurking; int256 slow; int256 offered; int256 premium; int256 depth;
    uint256 habits; // the front-runners' table, in 8 lanes of 32 bits
    uint256 due; // the chance that the bot is due in 0 to 7 rounds, in 8 lanes, out of 65,535
}

contract Strategy {
    uint256 constant LANES = 0x0000000100000001000000010000000100000001000000010000000100000001;
    uint256 constant HALVES = 0xffff * LANES;

    function act(Block calldata seen, Pool[$pools] calldata pools, uint256[$memo_words] calldata memo)
        external pure returns (int256 toDealer, Swap[$pools] memory swaps, uint256[$memo_words] memory next)
    { unchecked {
        Outlook memory all = _outlook(seen, memo[0]);
        Belief[$pools] memory beliefs;
        int256 sold;
        int256 premiums;
        int256 buyers;
        for (uint256 i; i < $pools; i++) {
            Belief memory belief = beliefs[i];
            if (seen.round == 0) _start(belief, _figures(i));
            else _update(belief, all, pools[i], _figures(i), memo[1 + 5 * i], memo[2 + 5 * i]);
            _followBot(belief, pools[i].bought, memo, next, 3 + 5 * i, seen.round == 0);
            sold += pools[i].sold;
            premiums += pools[i].premium;
            buyers += _due(belief, 0) + _due(belief, 1);
        }
        int256 z = seen.move * seen.move / 960;
        if (seen.round > 0) all.wild = 30 + _posterior(all.wild, _exp(z) / 2) * 88 / 100;
        all.gas = seen.gas;
        all.tip += ($tip - all.tip) / 20;
        all.pressure = all.pressure * 85 / 100 + sold * 400_000 / $hedge_depth;
        all.grudge = all.grudge * 92 / 100 + all.exposure * sold / $dealer_patience;

        // The shadow price is what it costs to sell one more dollar later.
        int256 behind = (seen.remaining * $rounds - $order * (all.left - 1)) * 1000 / $order;
        int256[10] memory g = [
            int256(1000), behind / 8, behind / all.left, 10 * all.drift * all.left / (all.left + 4), behind * all.wild / 8000,
            2 * all.pressure, 2 * all.exposure, 1000 / all.left, premiums / $pools, 2 * buyers / $pools - 800
        ];
        all.shadow = ($shadow) / 10_000;
        int256 margin = all.shadow + ($dealer) / 10_000 + seen.dealerPrice + all.grudge * $dealer_grudge / 1000;
        toDealer = _max(margin, 0) * $dealer_depth / 1000 / $dealer_restraint;

        int256 offered;
        for (uint256 i; i < $pools; i++) {
            Belief memory b = beliefs[i];
            (b.premium, b.depth) = (pools[i].premium, pools[i].depth);
            _choose(swaps[i], b, all, _figures(i));
            offered += swaps[i].amount;
            b.offered = swaps[i].tip > 0 ? -swaps[i].amount : swaps[i].amount;
            next[1 + 5 * i] = _pack(b.lot, b.sightings, b.gap, b.lurking) << 128 | _pack(b.slow, b.offered, b.premium, b.depth);
            next[2 + 5 * i] = b.habits;
        }
        if (all.left == 1) toDealer = seen.remaining - offered * $last_fill / 1000;
        int256 slide = _min(_max(toDealer, 0), seen.remaining) * 1e6 / $dealer_depth;
        next[0] = _pack(all.drift, all.wild, all.pressure, all.exposure * 6 / 10 + slide) << 128
            | _pack(all.grudge + slide, all.tip, all.gas, 0);
    }}

    function _outlook(Block calldata seen, uint256 word) private pure returns (Outlook memory all) { unchecked {
        (all.left, all.remaining) = ($rounds - seen.round, seen.remaining);
        if (seen.round == 0) {
            (all.wild, all.tip) = (250, $tip);
            return all;
        }
        all.drift = (_lane(word, 4) * 729 + seen.basis * 190) / 1000;
        (all.wild, all.pressure, all.exposure) = (_lane(word, 5), _lane(word, 6), _lane(word, 7));
        (all.grudge, all.tip, all.gas) = (_lane(word, 0), _lane(word, 1), _lane(word, 2));
    }}

    function _start(Belief memory b, Figures memory its) private pure {
        (b.lot, b.gap, b.lurking, b.slow) = (its.lot, 1, its.lurking, 500);
    }

    // Mirrors the front-runners' table, and filters the sandwichers, the arbitrageurs' speed and the going tip.
    function _update(Belief memory b, Outlook memory all, Pool calldata pool, Figures memory its, uint256 word, uint256 habits)
        private pure
    { unchecked {
        (b.lot, b.sightings) = (_lane(word, 4), _lane(word, 5));
        (int256 gap, int256 shown, int256 depth) = (_lane(word, 6), _lane(word, 1), _lane(word, 3));
        bool isPublic = shown > 0;
        if (shown < 0) {
            all.tip = all.tip * (pool.sold > 0 ? int256(95) : int256(125)) / 100;
            shown = pool.sold;
        }
        b.habits = habits + (uint256((shown - _lane(habits, gap - 1)) / 2) << uint256(32 * (gap - 1)));
        b.gap = shown > 0 ? int256(1) : _min(gap + 1, 8);

        int256 lurking = _lane(word, 7);
        if (pool.taken > 0) lurking = 1000;
        else if (isPublic && pool.sold > its.fee * depth / 500_000 + 15_000) lurking /= 10;
        else lurking = _posterior(lurking, pool.victims > 0 ? int256(10_000) : int256(625));
        b.lurking = (9 * lurking + its.lurking) / 10;

        int256 pushed = isPublic && pool.sold * its.fee >= 10 * $just_in_time * all.gas ? pool.sold * 10 / 16 : pool.sold;
        int256 before = _lane(word, 2) + (pool.bought - pushed) * 1e6 / depth;
        int256 lift = its.refill * _max(-before - its.fee, 0) / 1000;
        int256 jitter = its.jitter * (1000 + all.wild) / 1000;
        int256 evidence = _min(_max((lift * 5 / 8 - pool.premium + before) * 750 * lift / (jitter * jitter), -3000), 3000);
        int256 odds = 1000 + _max(evidence, -evidence) + evidence * evidence / 2000;
        b.slow = 50 + _posterior(_lane(word, 0), evidence > 0 ? odds : 1e6 / odds) * 9 / 10;
    }}

    // A Bayes filter over the bot's period and countdown. A word holds two periods, and a lane a countdown of each.
    function _followBot(
        Belief memory b, int256 bought, uint256[$memo_words] calldata memo, uint256[$memo_words] memory next, uint256 at, bool isFirst
    ) private pure { unchecked {
        uint256 due = memo[at] % (1 << 32) % 0xffff + memo[at + 1] % (1 << 32) % 0xffff + memo[at + 2] % (1 << 32) % 0xffff;
        int256 size = bought * 100 / b.lot;
        uint256 odds = bought == 0 ? 8 : size < 50 ? 150 : size < 75 ? 1000 : size < 130 ? 3500 : 1500;
        uint256 total = 100 * (0xffff - due) + odds * due;
        if (bought > 0) {
            int256 wasBot = int256(1000 * odds * due / total);
            b.sightings = b.sightings * 8 / 10 + wasBot;
            b.lot += (_min(bought, b.lot * 16 / 10) - b.lot) * wasBot / (b.sightings + 300);
        }
        uint256 scale = uint256(98_500 * 0xffff) * 4096 / 1000 / total;
        for (uint256 word = at; word < at + 3; word++) {
            uint256 period = 3 + 2 * (word - at);
            uint256 even = _advance(memo[word] & HALVES, period, odds, scale, isFirst);
            uint256 odd = _advance(memo[word] >> 16 & HALVES, period + 1, odds, scale, isFirst);
            next[word] = even | odd << 16;
            b.due += even + odd;
        }
    }}

    function _advance(uint256 row, uint256 period, uint256 odds, uint256 scale, bool isFirst) private pure returns (uint256) {
        unchecked {
            uint256 lanes = LANES >> (256 - 32 * period);
            if (isFirst) return lanes * (10_922 / period);
            uint256 wrapped = (row & 0xffff) * odds * scale / 409_600;
            return ((row >> 32) * scale >> 12 & HALVES) + (wrapped << (32 * period - 32)) + lanes * (164 / period);
        }
    }

    // Picks the best of no swap, a decoy, a public swap, one that fills only if a buyer comes, and a private one.
    function _choose(Swap memory swap, Belief memory b, Outlook memory all, Figures memory its) private pure { unchecked {
        uint256 advice = _advise(b, all, its);
        int256 price = b.premium - its.boldness * _habit(b, b.gap) * 1000 / b.depth - its.fee;
        int256 best = _output(advice, 4);
        if (best > 0) (swap.amount, swap.limit) = (1, 1e6); // It reverts, but it resets the front-runners' count.
        else best = 0;

        int256 due = _due(b, 0);
        int256 threshold = $just_in_time * all.gas * 10 / its.fee * 1002 / 1000;
        for (int256 way; way < 2; way++) {
            bool waits = way == 1;
            if (waits) price += b.lot * 1e6 / b.depth;
            int256 margin = price + all.shadow + _output(advice, way);
            if (margin <= 0) continue;
            int256 restraint = _max(500, waits ? $buyer_restraint + $due_restraint * due / 1000 : int256($public_restraint));
            int256 amount = margin * b.depth / restraint / 1000;
            int256 depth = b.depth;
            if (amount * 1000 > threshold * (waits ? int256($buyer_reach) : int256($public_reach))) {
                int256 boost = waits ? int256($buyer_boost) : int256($public_boost);
                (amount, depth, restraint) = (_max(threshold, amount * boost / 1000), depth * 16 / 10, restraint * 1000 / boost);
            }
            amount = _min(amount, all.remaining);
            int256 slack = _output(advice, 5 + way);
            margin -= restraint * amount * 500 / b.depth;
            if (amount * 500_000 > its.fee * b.depth) margin -= (waits ? int256($buyer_fear) : int256($public_fear)) * b.lurking * slack / 1e6;
            int256 gain = margin * amount / 10_000;
            if (waits) gain = gain * (30 + due * 92 / 100) / 1000;
            gain += _output(advice, 2 + way) - all.gas;
            if (gain > best) (best, swap.amount, swap.limit) = (gain, amount, price - amount * 500_000 / depth - slack);
        }
        _considerPrivate(swap, b, all, advice, b.premium - its.fee, best);
    }}

    function _considerPrivate(Swap memory swap, Belief memory b, Outlook memory all, uint256 advice, int256 price, int256 best)
        private pure
    { unchecked {
        int256 margin = price + all.shadow + _output(advice, 0);
        if (margin <= 0) return;
        int256 amount = _min(margin * b.depth / $private_restraint / 1000, all.remaining);
        int256 tip = all.gas * all.tip * $overbid / 1e6;
        int256 gain = (margin - $private_restraint * amount * 500 / b.depth) * amount / 10_000;
        gain += _output(advice, 2) + _output(advice, 7) - all.gas - tip;
        if (gain > best) (swap.amount, swap.limit, swap.tip) = (amount, -20_000, tip);
    }}

    // A small network's corrections to each way's price, gain and slack. One product serves all 8 lanes.
    function _advise(Belief memory b, Outlook memory all, Figures memory its) private pure returns (uint256) { unchecked {
        int256 until = 1;
        for (int256 rounds = 2; rounds < 8; rounds++) {
            if (_lane(b.due, rounds) > _lane(b.due, until)) until = rounds;
        }
        int256 sure = _due(b, until);
        int256 threat = its.boldness * 500_000 / b.lot;
        int256[20] memory f = [
            int256(1000), its.refill * (4000 - 3 * b.slow) / 1000 - 1200, _due(b, 1), _due(b, 2), 2 * its.fee - 1000, b.premium,
            1000 / all.left, all.gas * 10 / 24 - 1000, threat * _habit(b, b.gap) / 1e6,
            sure * threat * _habit(b, b.gap + until) / 1e9, sure * threat * _habit(b, until) / 1e9, _due(b, 0),
            b.depth / 5000 - 2000, threat * _habit(b, b.gap + 1) / 1e6, b.lurking - 500,
            its.jitter * (1000 + all.wild) / 350 - 1000, b.lot * 500_000 / b.depth - 2000, all.shadow / 2 - 2000,
            threat * _habit(b, 1) / 1e6, 2 * sure - 1000
        ];
        uint256 hidden = (LANES << 31) + $hidden;
        return (LANES << 31) + $advice;
    }}

    function _figures(uint256 pool) private pure returns (Figures memory) {
        $figures
    }

    function _output(uint256 word, int256 lane) private pure returns (int256) {
        unchecked { return (int256(word >> uint256(32 * lane) & 0xffffffff) - 2 ** 31) / 2560; }
    }

    function _unit(uint256 word, uint256 lane) private pure returns (uint256) {
        unchecked { return (word >> (32 * lane + 31) & 1) * (word >> (32 * lane + 12) & 0x7ffff); }
    }

    function _habit(Belief memory b, int256 gap) private pure returns (int256) {
        unchecked { return _lane(b.habits, _min(gap, 8) - 1); }
    }

    function _due(Belief memory b, int256 rounds) private pure returns (int256) {
        unchecked { return _lane(b.due, rounds) * 1000 >> 16; }
    }

    function _posterior(int256 chance, int256 odds) private pure returns (int256) {
        unchecked { return chance * odds * 1000 / (chance * odds + 1000 * (1000 - chance)); }
    }

    function _exp(int256 z) private pure returns (int256) {
        unchecked { return 1000 + z + z * z / 2000 + z * z * z / 6e6; }
    }

    function _pack(int256 a, int256 b, int256 c, int256 d) private pure returns (uint256) {
        return uint256((a & 0xffffffff) | (b & 0xffffffff) << 32 | (c & 0xffffffff) << 64 | (d & 0xffffffff) << 96);
    }

    function _lane(uint256 word, int256 lane) private pure returns (int256) {
        unchecked { return int32(int256(word >> uint256(32 * lane))); }
    }

    function _min(int256 a, int256 b) private pure returns (int256) { return a < b ? a : b; }

    function _max(int256 a, int256 b) private pure returns (int256) { return a > b ? a : b; }
}
