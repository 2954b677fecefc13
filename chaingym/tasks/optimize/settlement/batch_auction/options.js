// Lists the cheap ways to fill one pair's orders.

const { surplusOf } = require("./batch.js");

const DEAREST = 220; // in dollars, above what the pair's cheapest option costs, which is nothing
const SLOPE = 0.1; // An option is dropped if a cheaper one comes so near that the miss at this price is less.
const STEP_USD = 1200; // between the fills that are tried of a partially fillable order

/** Return the options that no neighbour beats, of a list that is sorted by what it leaves of the first token. */
function undominated(options) {
  const kept = [];
  const beats = (a, b) => a.cost + SLOPE * Math.abs(a.first - b.first) <= b.cost;
  for (const option of options) {
    if (kept.length > 0 && beats(kept.at(-1), option)) continue;
    while (kept.length > 0 && beats(option, kept.at(-1))) kept.pop();
    kept.push(option);
  }
  return kept;
}

/** Return the shares of an order that are tried. Each share of a partially fillable one is the middle of a range. */
function sharesOf(order) {
  const steps = Math.ceil(order.gives / STEP_USD);
  return order.isPartial ? Array.from({ length: steps }, (_, step) => (step + 0.5) / steps) : [0, 1];
}

/**
 * Return a pair's options at the present prices, sorted by flow. Each has its `cost`, how much more it leaves of the
 * `first` and `second` token than the present fills do, and its fills as a linked list.
 */
function optionsOf(pair) {
  let options = [{ first: 0, second: 0, cost: 0, order: null, share: 0, rest: null }];
  for (const order of [...pair.orders].sort((a, b) => a.isPartial - b.isPartial)) {
    const surplus = surplusOf(order);
    const leaves = [order.gives, -order.asks - Math.max(0, surplus) / order.buy.price];
    const [first, second] = order.sell === pair.first ? leaves : leaves.reverse();
    const longer = [];
    for (const share of sharesOf(order)) {
      const cost = Math.max(0, surplus) - share * surplus, change = share - order.filled;
      for (const rest of options) {
        if (rest.cost + cost > DEAREST) continue;
        const newFirst = rest.first + change * first, newSecond = rest.second + change * second;
        longer.push({ first: newFirst, second: newSecond, cost: rest.cost + cost, order, share, rest });
      }
    }
    options = undominated(longer.sort((a, b) => a.first - b.first));
  }
  return options;
}

/** Fill a pair's orders as an option says. */
function apply(pair, option) {
  pair.option = option;
  for (let link = option; link.order; link = link.rest) link.order.filled = link.share;
}

module.exports = { sharesOf, optionsOf, apply };
