// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

// Amounts are in USD, rates and cushions in ppm, and gains in cents. Other ratios and features are in thousandths.
struct Day { int256 round; int256 need; int256 gas; int256 implied; }
struct Pool {
    int256 debt; int256 seasoned; int256 cushion; int256 lag; int256 others; int256 away; int256 level; int256 reward;
    int256 rewardDays;
}
struct Change { int256 debt; int256 cushion; }
struct Figures {
    int256 supply; int256 usualRate; int256 adaptation; int256 flight; int256 origination; int256 whale; int256 period;
    int256 bonus; int256 speed; int256 live; int256 volatility; int256 huntingDepth;
}

// What is known of the whole market. `price` is the recent shadow price of a dollar of debt.
struct Outlook { int256 left; int256 gas; int256 volatility; int256 price; }

// A loan's debt as a function of the shadow price, and what sets its risk.
struct Offer {
    int256 debt;
    int256 borrowAbove; int256 repayBelow; int256 give; // the debt moves by `give` thousandths of a USD for each ppm
    int256 room; int256 overKink; // only this share of any debt beyond the room is taken
    int256 push; int256 fall; int256 scale; int256 bonus; int256 margin;
    int256 gain; int256 stake; bool isFixed;
}

$helpers

contract Strategy {
    function act(Day calldata day, Pool[$pools] calldata pools, int256[$pools + 2] calldata memo)
        external pure returns (int256 tip, Change[$pools] memory changes, int256[$pools + 2] memory next)
    { unchecked {
        int256 turmoil = next[$pools] = (54 * memo[$pools] + 40 * day.implied / 1000) / 100;
        int256 price = day.round == 0 ? int256(40_000) : memo[$pools + 1];
        Outlook memory all = Outlook($rounds - day.round, day.gas, 1000 + turmoil + turmoil * turmoil / 2000, price);
        Offer[$pools] memory offers;
        for (uint256 i; i < $pools; i++) next[i] = _offer(offers[i], pools[i], _figures(i), all, memo[i]);

        // First find the changes that are worth their gas, and then share the need among those loans alone.
        price = _clear(offers, day.need);
        next[$pools + 1] = all.price + (price - all.price) / 4;
        for (uint256 i; i < $pools; i++) _weigh(offers[i], price, pools[i].cushion);
        int256 stake;
        for (uint256 first; first < $pools; first += 3) {
            int256 gain = max(offers[first].gain, 0) + max(offers[first + 1].gain, 0) + max(offers[first + 2].gain, 0);
            for (uint256 i = first; i < first + 3; i++) {
                Offer memory offer = offers[i];
                offer.isFixed = offer.gain <= 0 || gain * 500 <= day.gas * $visit;
                if (!offer.isFixed) stake += offer.stake + offer.gain;
            }
        }
        price = _clear(offers, day.need);
        for (uint256 i; i < $pools; i++) {
            if (offers[i].isFixed) continue;
            int256 debt = _debtAt(offers[i], price);
            changes[i] = Change(debt, _cushionFor(offers[i], debt));
        }
        tip = day.gas * _log(stake * $caution / day.gas) / 1000;
    }}

    // Returns the pool's memo: the hunters' attention, and the day of the whale's cycle, counted from 1 once it is known.
    function _offer(Offer memory o, Pool calldata pool, Figures memory its, Outlook memory all, int256 memo)
        private pure returns (int256)
    { unchecked {
        int256 clock = memo & 255;
        if (clock > 0) clock = clock % its.period + 1;
        else if (pool.away > 0) clock = 2;
        int256 attention = memo >> 8;
        attention += ((pool.debt > 0 ? max(1000 - max(pool.cushion, 0) / 80, 0) : int256(0)) - attention) / 4;

        int256 away = clock == 1 ? its.whale * its.supply / 1000 : clock < 4 ? pool.away : int256(0);
        (o.debt, o.room) = (pool.debt, (its.supply - away) * 9 / 10 - pool.others);
        (o.push, o.fall) = (attention * 1e9 / its.huntingDepth, -its.speed * pool.lag / 1000);
        (o.scale, o.bonus) = (its.speed * its.live * its.volatility * all.volatility / 1e6 + 1000, its.bonus);

        int256[24] memory f = [
            int256(1000), pool.level / 20 - 2500, pool.reward / 40, pool.reward * min(pool.rewardDays, all.left) / 480,
            (pool.seasoned - pool.debt) / 500, pool.debt / 1000 - 1000, (o.room - pool.debt) * 15_000 / its.supply,
            away * 10_000 / its.supply, clock == 0 ? int256(250) : clock < 4 ? int256(0) : 1000 / (its.period + 1 - clock),
            _flag(clock == 1), _flag(clock == 3), _flag(clock == 0), 1000 / all.left, its.adaptation * 25 - 2500,
            its.flight * 30 - 2000, its.origination * 15 - 1700, o.scale / 10 - 600, attention * 3,
            (its.usualRate - pool.level) / 20, all.price / 25 - 1000, all.gas * 2 / 3 - 1000, all.left * 125 / 4 - 1000, 0, 0
        ];
        uint256 advice = _advice(ADVICE, f, 0);
        int256 cost = pool.level / 4 + pool.level * (pool.others + 2 * pool.debt) * 5 / 6 / (its.supply - away);
        cost += $hurdle_rate * (7 * o.scale * $cushion_cost + o.push * pool.debt * $hunter_cost / 1e6) / 1e6;
        cost += 10 * _output(advice, 7) - 40_000 - pool.reward * 6 / 10;
        o.borrowAbove = cost + max(10 * _output(advice, 0) + 30 * its.origination, 0);
        o.repayBelow = cost - max(10 * _output(advice, 1) + 5000, 0);
        o.room -= _output(advice, 2) * its.supply / 100_000;
        o.give = 30 * _exp2(-min(max(_output(advice, 3), -4000), 4000));
        o.margin = o.scale * _log(o.bonus * 182e9 / $hurdle_rate / o.scale) / 1000 + 10 * _output(advice, 4);
        o.gain = _output(advice, 5) / 10 - all.gas;
        o.overKink = min(_exp2(_output(advice, 6)) * 12 / 100, 1000);
        return attention << 8 | clock;
    }}

    $offer_network

    // Returns the shadow price at which the loans and the credit line meet the need.
    function _clear(Offer[$pools] memory offers, int256 need) private pure returns (int256) { unchecked {
        (int256 low, int256 high) = (-30_000, 290_000);
        (int256 under, int256 over) = (_total(offers, low) - need, 1e9);
        if (under > 0) return low;
        for (uint256 halving; halving < 5; halving++) {
            int256 middle = (low + high) / 2;
            int256 excess = _total(offers, middle) - need;
            if (excess > 0) (high, over) = (middle, excess);
            else (low, under) = (middle, excess);
        }
        return low - (high - low) * under / (over - under);
    }}

    function _total(Offer[$pools] memory offers, int256 price) private pure returns (int256 total) { unchecked {
        total = max(price - 100 * $credit_price, 0) * $need / 600_000;
        for (uint256 i; i < $pools; i++) {
            Offer memory offer = offers[i];
            total += offer.isFixed ? offer.debt : _debtAt(offer, price);
        }
    }}

    function _debtAt(Offer memory o, int256 price) private pure returns (int256 debt) { unchecked {
        debt = o.debt;
        if (price > o.borrowAbove) debt += (price - o.borrowAbove) * o.give / 1000;
        else if (price < o.repayBelow) debt += (price - o.repayBelow) * o.give / 1000;
        if (debt > o.room) debt = o.room + (debt - o.room) * o.overKink / 1000;
        if (debt < 0) debt = 0;
    }}

    // Adds to an offer's gain what a change would save in interest, in risk and in spare collateral.
    function _weigh(Offer memory o, int256 price, int256 cushion) private pure { unchecked {
        int256 debt = _debtAt(o, price);
        int256 target = _cushionFor(o, debt);
        o.stake = _penalty(o, o.debt, cushion);
        o.gain += $debt_weight * (debt - o.debt) * (debt - o.debt) / o.give / 3_650_000;
        o.gain += $risk_weight * (o.stake - _penalty(o, debt, target)) / 1000;
        o.gain += $collateral_weight * o.debt * (cushion - target) * $hurdle_rate / 365e10;
        if (debt == 0 && o.debt == 0) o.gain = 0;
    }}

    function _cushionFor(Offer memory o, int256 debt) private pure returns (int256) {
        unchecked { return max(o.push * debt / 1e6 + o.fall + o.margin, 2000); }
    }

    function _penalty(Offer memory o, int256 debt, int256 cushion) private pure returns (int256) {
        unchecked { return debt * o.bonus * 50 / (1000 + _exp2((cushion - o.push * debt / 1e6 - o.fall) * 1443 / o.scale)); }
    }

    function _figures(uint256 pool) private pure returns (Figures memory) {
        (uint256 a, uint256 b) = (_rateFigures(pool), _riskFigures(pool));
        return Figures(
            lane(a, 0), lane(a, 1), lane(a, 2), lane(a, 3), lane(a, 4), lane(a, 5), lane(a, 6),
            lane(b, 0), lane(b, 1), lane(b, 2), lane(b, 3), lane(b, 4)
        );
    }

    function _rateFigures(uint256 pool) private pure returns (uint256 word) {
        $rate_figures
    }

    function _riskFigures(uint256 pool) private pure returns (uint256 word) {
        $risk_figures
    }

    function _output(uint256 word, int256 index) private pure returns (int256) {
        unchecked { return lane(word, index) / 1024; }
    }

    // This and `_log` are linear between powers of 2.
    function _exp2(int256 x) private pure returns (int256) { unchecked {
        uint256 raised = uint256(min(max(x, -20_000), 20_000) + 20_000);
        return int256((1000 + raised % 1000) << raised / 1000 >> 20);
    }}

    // Returns the natural logarithm, or 0 if that is negative.
    function _log(int256 x) private pure returns (int256) { unchecked {
        int256 doublings;
        for (; x >= 16_000; x >>= 4) doublings += 4000;
        for (; x >= 2000; x >>= 1) doublings += 1000;
        return max(doublings + x - 1000, 0) * 693 / 1000;
    }}

    function _flag(bool isSet) private pure returns (int256) { return isSet ? int256(1000) : int256(0); }
}
