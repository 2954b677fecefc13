// The batch in dollars at the pools' prices, and the plan so far. A token's `price` is a multiple of its pool's.

const { problem } = require("../search.js");

const tokens = problem.pools.map(({ token_reserve, usdc_reserve }, index) => ({
  index,
  mid: usdc_reserve / token_reserve,
  depth: usdc_reserve / 1e6,
  price: 1,
  pairs: [],
}));

// A pair is two tokens and the orders between them. Its `option` is the way in which they are filled.
const pairs = [];

function pairOf(sell, buy) {
  const known = sell.pairs.find((pair) => pair.first === buy || pair.second === buy);
  if (known) return known;
  const pair = { first: sell, second: buy, orders: [], options: [], option: null };
  for (const list of [pairs, sell.pairs, buy.pairs]) list.push(pair);
  return pair;
}

const orders = problem.orders.map((order) => {
  const sell = tokens[order.sell], buy = tokens[order.buy];
  const gives = (order.sell_amount * sell.mid) / 1e6, asks = (order.buy_amount * buy.mid) / 1e6;
  const entry = { sell, buy, gives, asks, isPartial: order.partially_fillable, filled: 0.5 };
  pairOf(sell, buy).orders.push(entry);
  return entry;
});

/** Return an order's surplus at the clearing prices. */
const surplusOf = (order) => order.gives * order.sell.price - order.asks * order.buy.price;

/** Return the token that a pair joins to this one. */
const across = (pair, token) => (pair.first === token ? pair.second : pair.first);

/** Return a function that brings back the present prices and fills. */
function snapshot() {
  const prices = tokens.map((token) => token.price), fills = orders.map((order) => order.filled);
  const options = pairs.map((pair) => pair.option);
  return () => {
    tokens.forEach((token, i) => (token.price = prices[i]));
    orders.forEach((order, i) => (order.filled = fills[i]));
    pairs.forEach((pair, i) => (pair.option = options[i]));
  };
}

/** Return the plan as the desk takes it. */
function plan() {
  const prices = tokens.map(({ mid, price }) => Math.round(1e9 * mid * price));
  return [...prices, ...orders.map(({ filled }, id) => Math.round(filled * problem.orders[id].sell_amount))];
}

module.exports = { tokens, pairs, orders, surplusOf, across, snapshot, plan };
