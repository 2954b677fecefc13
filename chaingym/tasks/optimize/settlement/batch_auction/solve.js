// Each token is a factor over the orders that sell or buy it, so belief propagation can choose the orders.

const { Factor, maximise } = require("../beliefs.js");
const { pools, orders } = require("../search.js").problem;

const IMPOSSIBLE = -1e7;

/** Return the dollars that a pool gives for an excess of its token, or takes for a lack of it. */
function proceeds({ token_reserve: tokens, usdc_reserve: dollars }, excess) {
  if (excess >= 0) return (0.997 * excess * dollars) / (tokens + 0.997 * excess) / 1e6;
  return -excess < tokens ? Math.max(IMPOSSIBLE, (excess * dollars) / (0.997 * (tokens + excess)) / 1e6) : IMPOSSIBLE;
}

const worth = (token, amount) => (amount * pools[token].usdc_reserve) / pools[token].token_reserve / 1e6;
const marginOf = (order) => worth(order.sell, order.sell_amount) - worth(order.buy, order.buy_amount);

/** A token's gain is half of its orders' margins, less what its pool loses against the market price. */
function factorOf(pool, token) {
  const choices = [...orders.keys()].filter((id) => orders[id].sell === token || orders[id].buy === token);
  const excess = new Float64Array(1 << choices.length);
  const margins = new Float64Array(1 << choices.length);
  choices.forEach((id, bit) => {
    const { sell, sell_amount, buy_amount } = orders[id];
    const margin = marginOf(orders[id]);
    for (let rest = 0; rest < 1 << bit; rest++) {
      excess[rest + (1 << bit)] = excess[rest] + (sell === token ? sell_amount : -buy_amount);
      margins[rest + (1 << bit)] = margins[rest] + margin / 2;
    }
  });
  const gains = excess.map((amount, pattern) => margins[pattern] + proceeds(pool, amount) - worth(token, amount));
  return new Factor(choices, gains);
}

const settings = {
  runs: 6,
  sweeps: Math.min(3000, 25 * pools.length),
  window: 5500,
  hot: 2600,
  cold: 1300,
  weak: 0.32,
  strong: 0.7,
  saturation: 1.8,
  damping: 0.2,
  noise: 0.3,
};
// Filling nothing balances every token. Without a push the other way, the beliefs slide towards that.
const priors = orders.map((order) => 0.05 + marginOf(order) / 2000);
const filled = maximise(pools.map(factorOf), priors, settings);
console.log(JSON.stringify([...orders.keys()].filter((id) => filled[id])));
