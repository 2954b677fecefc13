// The batch in dollars at the pools' prices, and the plan so far. A token's `price` is a multiple of its pool's.

const { problem } = require("../search.js");

const FEE = 0.997;

const tokens = problem.pools.map(({ token_reserve, usdc_reserve }, index) => ({
  index,
  mid: usdc_reserve / token_reserve,
  depth: usdc_reserve / 1e6,
  easedDepth: usdc_reserve / 1e6,
  price: 1,
  excess: 0,
  pairs: [],
}));

// A pair is two tokens and the orders between them. It knows what its fills leave of each, and what they cost.
const pairs = [];

function pairOf(sell, buy) {
  const known = sell.pairs.find((pair) => pair.first === buy || pair.second === buy);
  if (known) return known;
  const pair = { first: sell, second: buy, orders: [], leavesFirst: 0, leavesSecond: 0, cost: 0 };
  for (const list of [pairs, sell.pairs, buy.pairs]) list.push(pair);
  return pair;
}

const orders = problem.orders.map((order) => {
  const sell = tokens[order.sell], buy = tokens[order.buy];
  const gives = (order.sell_amount * sell.mid) / 1e6, asks = (order.buy_amount * buy.mid) / 1e6;
  const entry = { sell, buy, gives, asks, isPartial: order.partially_fillable, filled: 0 };
  pairOf(sell, buy).orders.push(entry);
  return entry;
});

/** Return an order's surplus at the clearing prices. */
const surplusOf = (order) => order.gives * order.sell.price - order.asks * order.buy.price;

/** Return what an order gets if it is filled whole. */
const proceedsOf = (order) => Math.max(order.asks, (order.gives * order.sell.price) / order.buy.price);

/** Treat the pools as so many times deeper than they are, and their losses as quadratic. A factor of 1 undoes it. */
function ease(factor) {
  for (const token of tokens) token.easedDepth = factor * token.depth;
}

/** Return what a token's swap loses for an excess, or for a lack if that is negative. */
function lossOf({ depth, easedDepth, price }, excess) {
  if (easedDepth > depth) return (excess * excess) / easedDepth;
  if (excess < -0.49 * depth) return 1e4 - 100 * excess;
  const brings = (excess * depth) / (excess >= 0 ? depth / FEE + excess : FEE * (depth + excess));
  return Math.max(0, excess * price - brings);
}

/** Return what one more dollar of excess would add to a token's loss. */
const slopeOf = (token) => (lossOf(token, token.excess + 5) - lossOf(token, token.excess - 5)) / 10;

/** Bring a pair's totals, and its tokens' excesses, up to date with its fills and the prices. */
function refresh(pair) {
  let first = 0, second = 0, cost = 0;
  for (const order of pair.orders) {
    const surplus = surplusOf(order);
    cost += surplus > 0 ? surplus * (1 - order.filled) : -surplus * order.filled;
    const gives = order.filled * order.gives, gets = order.filled * proceedsOf(order);
    first += order.sell === pair.first ? gives : -gets;
    second += order.sell === pair.first ? -gets : gives;
  }
  pair.first.excess += first - pair.leavesFirst;
  pair.second.excess += second - pair.leavesSecond;
  pair.leavesFirst = first;
  pair.leavesSecond = second;
  pair.cost = cost;
}

/** Bring every total up to date, and return the plan's cost. */
function totalCost() {
  pairs.forEach(refresh);
  const swaps = tokens.reduce((sum, token) => sum + lossOf(token, token.excess), 0);
  return pairs.reduce((sum, pair) => sum + pair.cost, swaps);
}

/** Return a function that brings back the present prices and fills. */
function snapshot() {
  const prices = tokens.map((token) => token.price), fills = orders.map((order) => order.filled);
  return () => {
    tokens.forEach((token, i) => (token.price = prices[i]));
    orders.forEach((order, i) => (order.filled = fills[i]));
  };
}

/** Return the plan as the desk takes it. */
function plan() {
  const prices = tokens.map(({ mid, price }) => Math.round(1e9 * mid * price));
  return [...prices, ...orders.map(({ filled }, id) => Math.round(filled * problem.orders[id].sell_amount))];
}

module.exports = { tokens, pairs, orders, surplusOf, proceedsOf, ease, slopeOf, totalCost, snapshot, plan };
