// Lists the cheap ways to fill one pair's orders.

const { surplusOf, proceedsOf } = require("./batch.js");

const DEAREST = 120; // in dollars, above what the pair's cheapest option costs, which is nothing
const SLOPE = 0.05; // An option is dropped if a cheaper one comes so near that the miss at this price is less.
const STEP_USD = 300; // between the fills that are tried of a partially fillable order

/** Return the options that no neighbour beats, of a list that is sorted by what it leaves of the first token. */
function undominated(options) {
  const kept = [];
  for (const option of options) {
    const beats = (a, b) => a.cost + SLOPE * Math.abs(a.first - b.first) <= b.cost;
    if (kept.length > 0 && beats(kept.at(-1), option)) continue;
    while (kept.length > 0 && beats(option, kept.at(-1))) kept.pop();
    kept.push(option);
  }
  return kept;
}

/** Return the shares of an order that are worth trying. */
function sharesOf(order) {
  const steps = order.isPartial ? Math.ceil(order.gives / STEP_USD) : 1;
  return Array.from({ length: steps + 1 }, (_, step) => step / steps);
}

/**
 * Return a pair's options at the present prices. Each has its `cost`, what it leaves of the `first` and `second` token,
 * and its fills as a linked list.
 */
function optionsOf(pair) {
  let options = [{ first: 0, second: 0, cost: 0, order: null, share: 0, rest: null }];
  for (const order of [...pair.orders].sort((a, b) => a.isPartial - b.isPartial)) {
    const surplus = surplusOf(order);
    const leaves = [order.gives, -proceedsOf(order)];
    const [first, second] = order.sell === pair.first ? leaves : leaves.reverse();
    const longer = [];
    for (const share of sharesOf(order)) {
      const cost = surplus > 0 ? surplus * (1 - share) : -surplus * share;
      for (const rest of options) {
        if (rest.cost + cost > DEAREST) continue;
        const newFirst = rest.first + share * first, newSecond = rest.second + share * second;
        longer.push({ first: newFirst, second: newSecond, cost: rest.cost + cost, order, share, rest });
      }
    }
    options = undominated(longer.sort((a, b) => a.first - b.first));
  }
  return options;
}

/** Return the option that leaves a pair's fills as they are. */
function presentOption({ leavesFirst, leavesSecond, cost }) {
  return { first: leavesFirst, second: leavesSecond, cost, order: null, share: 0, rest: null };
}

/** Fill a pair's orders as an option says. */
function apply(option) {
  for (let link = option; link.order; link = link.rest) link.order.filled = link.share;
}

module.exports = { optionsOf, presentOption, apply };
