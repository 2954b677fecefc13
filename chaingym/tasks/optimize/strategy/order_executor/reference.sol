// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

// Amounts are in USD, prices in ppm, and gains in cents. Chances, ratios and features are in thousandths.
struct Block { int256 round; int256 remaining; int256 gas; int256 dealerPrice; int256 basis; int256 move; }
struct Pool { int256 premium; int256 depth; int256 bought; int256 ahead; int256 sold; int256 taken; int256 victims; }
struct Swap { int256 amount; int256 limit; int256 tip; }

// What is known of the whole market. The memo holds the first seven.
struct Outlook {
    int256 drift; int256 wild; int256 pressure; int256 exposure; int256 grudge; int256 tip; int256 gas;
    int256 left; int256 shadow; int256 remaining; int256 likely; bytes weights;
}

// A pool's figures, and what is known of it. `habits` is the front-runners' table, in 8 lanes of 32 bits.
struct Belief {
    int256 fee; int256 lot; int256 jitter; int256 usualLurking; int256 boldness; int256 refill;
    int256 gap; int256 lurking; int256 slow; int256 premium; int256 depth; uint256 habits;
    int256 best; int256 chance; int256 threshold; uint256 advice; uint256 moreAdvice;
}

uint256 constant BYTES = type(uint256).max / 0xff;
uint256 constant SHORTS = type(uint256).max / 0xffff;
uint256 constant LONGS = type(uint256).max / type(uint64).max;

$helpers

function move(uint256 moves, uint256 ago) pure returns (int256 value) {
    assembly ("memory-safe") { value := signextend(2, shr(mul(24, ago), moves)) }
}

$bots

contract Strategy {
    // The memo has a word for the outlook, two for each pool, four for the signals, and then the bots' words.
    uint256 constant SIGNALS = 1 + 2 * $pools;

    function act(Block calldata seen, Pool[$pools] calldata pools, uint256[$memo_words] calldata memo)
        external pure returns (int256 toDealer, int256[3 * $pools] memory swaps, uint256[$memo_words] memory next)
    { unchecked {
        Outlook memory all = _outlook(seen, memo[0]);
        Forecast[$pools] memory bots = _forecast(seen, pools, memo, next);
        Belief[$pools] memory beliefs;
        int256[16] memory g;
        for (uint256 i; i < $pools; i++) {
            Belief memory b = beliefs[i];
            uint256 figures = _figures(i);
            (b.fee, b.lot, b.jitter) = (lane(figures, 0), lane(figures, 1), lane(figures, 2));
            (b.usualLurking, b.boldness, b.refill) = (lane(figures, 3), lane(figures, 4), lane(figures, 5));
            if (seen.round == 0) (b.gap, b.lurking, b.slow) = (1, b.usualLurking, 500);
            else _update(b, all, pools[i], memo[1 + 2 * i], memo[2 + 2 * i]);
            (b.premium, b.depth) = (pools[i].premium, pools[i].depth);
            g[8] += b.premium / $pools;
            g[9] += bots[i].chance * bots[i].size / (250 * $pools);
        }
        int256 z = seen.move * seen.move / 960;
        if (seen.round > 0) all.wild = 30 + _posterior(all.wild, (1000 + z + z * z / 2000 + z * z * z / 6e6) / 2) * 88 / 100;
        all.gas = seen.gas;
        all.tip += ($tip - all.tip) / 20;

        // The shadow price is what it costs to sell one more dollar later.
        int256 behind = (seen.remaining * $rounds - $order * (all.left - 1)) * 1000 / $order;
        (g[0], g[1], g[2], g[3]) = (1000, behind / 8, behind / all.left, 10 * all.drift * all.left / (all.left + 4));
        (g[4], g[5], g[6], g[7]) = (behind * all.wild / 8000, 2 * all.pressure, 2 * all.exposure, 1000 / all.left);
        (g[9], g[10], g[11]) = (g[9] - 800, all.grudge, seen.dealerPrice / 2 + 1500);
        (g[12], g[13]) = (all.left * 125 / 4 - 1000, all.gas * 10 / 24 - 1000);
        uint256 prices = _pricing(PRICING, g, 0);
        all.shadow = _output(prices, 0);

        all.weights = ADVICE;
        int256 offered;
        for (uint256 i; i < $pools; i++) {
            Belief memory b = beliefs[i];
            Swap memory swap = _choose(b, all, bots[i], i);
            (swaps[3 * i], swaps[3 * i + 1], swaps[3 * i + 2]) = (swap.amount, swap.limit, swap.tip);
            offered += swap.amount;
            all.likely += swap.amount * b.chance / 1000;
            next[1 + 2 * i] = pack(b.slow, swap.tip > 0 ? -swap.amount : swap.amount, b.premium, b.depth) | pack(b.gap, b.lurking, 0, 0) << 128;
            next[2 + 2 * i] = b.habits;
        }
        int256 margin = all.shadow + _output(prices, 1) + seen.dealerPrice + all.grudge * $dealer_grudge / 1000;
        toDealer = max(margin + all.likely * $betrayal / (100_000 * $pools), 0) * $dealer_depth / 1000 / $dealer_restraint;
        if (all.left == 1) toDealer = seen.remaining - offered * $last_fill / 1000;
        int256 slide = clip(toDealer, 0, seen.remaining) * 1e6 / $dealer_depth;
        next[0] = pack(all.drift, all.wild, all.pressure, all.exposure * 6 / 10 + slide) << 128
            | pack(all.grudge + slide, all.tip, all.gas, 0);
    }}

    function _outlook(Block calldata seen, uint256 word) private pure returns (Outlook memory all) { unchecked {
        (all.left, all.remaining) = ($rounds - seen.round, seen.remaining);
        if (seen.round == 0) {
            (all.wild, all.tip) = (250, $tip);
            return all;
        }
        all.drift = (lane(word, 4) * 729 + seen.basis * 190) / 1000;
        (all.wild, all.pressure, all.exposure) = (lane(word, 5), lane(word, 6) * 85 / 100, lane(word, 7));
        (all.grudge, all.tip, all.gas) = (lane(word, 0) * 92 / 100, lane(word, 1), lane(word, 2));
    }}

    function _forecast(Block calldata seen, Pool[$pools] calldata pools, uint256[$memo_words] calldata memo, uint256[$memo_words] memory next)
        private pure returns (Forecast[$pools] memory f)
    { unchecked {
        Signals memory s;
        int256[8] memory bought;
        (s.round, s.basis, s.dearness) = (seen.round, seen.basis * 50 / 11, 20_000 * seen.gas / $gas - 2000);
        s.moves = next[SIGNALS] = memo[SIGNALS] << 24 | uint256(seen.move) & 0xffffff;
        s.price = int256(memo[SIGNALS + 1]) + seen.move;
        next[SIGNALS + 1] = uint256(s.price);
        s.history = [memo[SIGNALS + 2] << 8 & ~(255 * LONGS), memo[SIGNALS + 3] << 8 & ~(255 * LONGS)];
        for (uint256 i; i < $pools; i++) {
            bought[i] = 1000 * pools[i].bought / lane(_figures(i), 1);
            s.history[i / 4] |= uint256(min(bought[i] / 10, 255)) << i % 4 * 64;
            (f[i].size, f[i].until) = (1000, 1);
        }
        (next[SIGNALS + 2], next[SIGNALS + 3]) = (s.history[0], s.history[1]);
        $forecasts
    }}

    // Mirrors the front-runners' table, and filters the sandwichers, the arbitrageurs' speed and the going tip.
    function _update(Belief memory b, Outlook memory all, Pool calldata pool, uint256 word, uint256 habits) private pure { unchecked {
        (int256 gap, int256 shown, int256 depth, int256 sold) = (lane(word, 4), lane(word, 1), lane(word, 3), pool.sold);
        bool isPublic = shown > 0;
        if (shown < 0) {
            all.tip = all.tip * (sold > 0 ? int256(95) : int256(125)) / 100;
            shown = sold;
        }
        b.habits = habits + (uint256((shown - lane(habits, gap - 1)) / 2) << uint256(32 * (gap - 1)));
        b.gap = shown > 0 ? int256(1) : min(gap + 1, 8);

        int256 lurking = lane(word, 5);
        if (pool.taken > 0) lurking = 1000;
        else if (isPublic && sold > b.fee * depth / 500_000 + 15_000) lurking /= 10;
        else lurking = _posterior(lurking, 625 + 9375 * pool.victims);
        b.lurking = (9 * lurking + b.usualLurking) / 10;

        int256 pushed = isPublic && sold * b.fee >= 10 * $just_in_time * all.gas ? sold * 10 / 16 : sold;
        int256 before = lane(word, 2) + (pool.bought - pushed) * 1e6 / depth;
        int256 lift = b.refill * max(-before - b.fee, 0) / 1000;
        int256 jitter = b.jitter * (1000 + all.wild) / 1000;
        int256 evidence = clip((lift * 5 / 8 - pool.premium + before) * 750 * lift / (jitter * jitter), -3000, 3000);
        int256 odds = 1000 + max(evidence, -evidence) + evidence * evidence / 2000;
        b.slow = 50 + _posterior(lane(word, 0), evidence > 0 ? odds : 1e6 / odds) * 9 / 10;
        all.pressure += lift * (4000 - 3 * b.slow) * depth / (4000 * $hedge_depth);
        all.grudge += all.exposure * sold / $dealer_patience;
    }}

    // Picks the best of no swap, a decoy, a public swap, one that fills only if the bot buys, and a private one.
    function _choose(Belief memory b, Outlook memory all, Forecast memory bot, uint256 kind) private pure returns (Swap memory swap) { unchecked {
        b.threshold = $just_in_time * all.gas * 10 / b.fee + 1;
        int256 bump = bot.size * b.lot * 1000 / b.depth;
        _advise(b, all, bot, bump, kind);
        b.best = _output(b.advice, 4);
        if (b.best > 0) (swap.amount, swap.limit) = (1, 1e6); // It reverts, but it resets the front-runners' count.
        else b.best = 0;

        int256 price = b.premium - b.boldness * _habit(b.habits, b.gap) * 1000 / b.depth - b.fee;
        _considerPublic(swap, b, all, 0, price, 1000);
        if (bot.chance > 20) _considerPublic(swap, b, all, 1, price + bump, bot.chance);

        int256 margin = b.premium - b.fee + all.shadow + _output(b.moreAdvice, 4);
        if (margin <= 0) return swap;
        int256 amount = min(margin * b.depth / (1000 * $private_restraint), all.remaining);
        int256 tip = max(all.gas * all.tip * ($overbid + _output(b.moreAdvice, 5)) / 1e6, 1);
        int256 gain = (margin - $private_restraint * amount * 500 / b.depth) * amount / 10_000;
        if (amount > 0 && gain + _output(b.advice, 7) - all.gas - tip > b.best) {
            (swap.amount, swap.limit, swap.tip, b.chance) = (amount, -20_000, tip, 1000);
        }
    }}

    // Weighs an amount below the one that draws liquidity just in time, and then one that draws it.
    function _considerPublic(Swap memory swap, Belief memory b, Outlook memory all, int256 way, int256 price, int256 chance) private pure { unchecked {
        int256 margin = price + all.shadow + _output(b.advice, way);
        int256 slack = _output(b.advice, 5 + way);
        int256 bonus = _output(b.advice, 2 + way) - all.gas;
        int256 restraint = way == 0 ? int256($public_restraint) : int256($buyer_restraint);
        int256 amount = min(min(margin * b.depth / restraint / 1000, b.threshold - 2), all.remaining);
        int256 gain = (margin - restraint * amount * 500 / b.depth) * amount * chance / 1e7 + bonus;
        if (amount > 0 && gain > b.best) {
            (b.best, b.chance, swap.amount, swap.limit) = (gain, chance, amount, price - amount * 500_000 / b.depth - slack);
        }
        margin += _output(b.moreAdvice, way);
        restraint = way == 0 ? int256($large_public_restraint) : int256($large_buyer_restraint);
        amount = max(min(margin * b.depth / restraint / 1000, all.remaining), b.threshold);
        gain = (margin - restraint * amount * 500 / b.depth) * amount * chance / 1e7 + bonus + _output(b.moreAdvice, 2 + way);
        if (amount <= all.remaining && gain > b.best) {
            slack += _output(b.moreAdvice, 6 + way);
            (b.best, b.chance, swap.amount, swap.limit) = (gain, chance, amount, price - amount * 312_500 / b.depth - slack);
        }
    }}

    // A small network's corrections to each way's price, gain and slack.
    function _advise(Belief memory b, Outlook memory all, Forecast memory bot, int256 bump, uint256 kind) private pure { unchecked {
        (int256 until, int256 sure, int256 gap, uint256 habits) = (bot.until, bot.sure, b.gap, b.habits);
        int256 threat = b.boldness * 500_000 / b.lot;
        int256[28] memory f = [
            int256(1000), b.refill * (4000 - 3 * b.slow) / 1000 - 1200, until == 1 ? sure : int256(0), until == 2 ? sure : int256(0),
            2 * b.fee - 1000, b.premium, 1000 / all.left, all.gas * 10 / 24 - 1000, threat * _habit(habits, gap) / 1e6,
            sure * threat * _habit(habits, gap + until) / 1e9, sure * threat * _habit(habits, until) / 1e9, bot.chance,
            b.depth / 5000 - 2000, threat * _habit(habits, gap + 1) / 1e6, b.lurking - 500,
            b.jitter * (1000 + all.wild) / 220 - 1000, (bump / 2 - 2000) * bot.chance / 1000, all.shadow / 2 - 2000,
            threat * lane(habits, 0) / 1e6, 2 * sure - 1000, 2 * all.exposure, 2 * all.pressure - 1000, 400 * gap - 1200,
            (until - 2) * sure / 2, threat * lane(habits, 1) / 1e6, min(b.threshold * 500 / b.lot, 3000) - 1000,
            5 * b.boldness - 4000, sure * threat * _habit(habits, max(until - 1, 1)) / 1e9
        ];
        (b.advice, b.moreAdvice) = _advice(all.weights, f, kind);
    }}

    $price_network

    $pool_network

    function _figures(uint256 pool) private pure returns (uint256 word) {
        $figures
    }

    function _output(uint256 word, int256 index) private pure returns (int256) {
        unchecked { return lane(word, index) / 2560; }
    }

    function _habit(uint256 habits, int256 gap) private pure returns (int256) {
        unchecked { return lane(habits, min(gap, 8) - 1); }
    }

    function _posterior(int256 chance, int256 odds) private pure returns (int256) {
        unchecked { return chance * odds * 1000 / (chance * odds + 1000 * (1000 - chance)); }
    }
}
