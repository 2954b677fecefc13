// Each token is a factor over the orders that sell or buy it, so belief propagation can choose the orders.

const { Factor } = require("../beliefs.js");
const { evolve } = require("../evolve.js");
const { pools, orders } = require("../search.js").problem;

const IMPOSSIBLE = -1e7;
const TEMPERATURE = 650; // in dollars, and typical of the runs
const FILLED = 0.73; // about what share of all the margins a good plan earns

/** Return the dollars that a pool gives for an excess of its token, or takes for a lack of it. */
function proceeds({ token_reserve: tokens, usdc_reserve: dollars }, excess) {
  if (excess >= 0) return (0.997 * excess * dollars) / (tokens + 0.997 * excess) / 1e6;
  return -excess < tokens ? Math.max(IMPOSSIBLE, (excess * dollars) / (0.997 * (tokens + excess)) / 1e6) : IMPOSSIBLE;
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const atMarket = (token, amount) => (amount * pools[token].usdc_reserve) / pools[token].token_reserve / 1e6;

/** Return a pool's mean excess in dollars at TEMPERATURE, if its token is worth `discount` of its price. */
function meanExcess(pool, discount) {
  const excesses = Array.from({ length: 200 }, (_, step) => (step / 100 - 0.5) * pool.token_reserve);
  const dollars = excesses.map((excess) => (excess * pool.usdc_reserve) / pool.token_reserve / 1e6);
  const weights = excesses.map((excess, i) => Math.exp((proceeds(pool, excess) - discount * dollars[i]) / TEMPERATURE));
  return sum(weights.map((weight, i) => weight * dollars[i])) / sum(weights);
}

// The margins of the filled orders are left over as tokens, and selling those lowers every pool's price. Any prices
// give the same total, but only at those that clear the margins do the factors' best patterns fit together.
const spare = FILLED * sum(orders.map((o) => atMarket(o.sell, o.sell_amount) - atMarket(o.buy, o.buy_amount)));
let discount = 1;
while (sum(pools.map((pool) => meanExcess(pool, discount))) < spare) discount -= 0.005;

const worth = (token, amount) => discount * atMarket(token, amount);
const marginOf = (order) => worth(order.sell, order.sell_amount) - worth(order.buy, order.buy_amount);

/** A token's gain is half of its orders' margins, less what its pool loses against the token's worth. */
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

const effort = Math.min(1, pools.length / 140);
const run = { temperature: [450, 700], saturation: 4, damping: 0, noise: 0.3 };
const settings = {
  window: 5000,
  jitter: 0.2,
  founders: { ...run, count: Math.ceil(40 * effort), sweeps: 700, weak: 0.2, strong: 1 },
  children: { ...run, count: Math.ceil(200 * effort), sweeps: 450, weak: 0, strong: 1.1, pull: [0.05, 0.35] },
};
// A push towards the orders with the best margins leaves fewer plans to choose from, and the beliefs agree sooner.
const priors = orders.map((order) => (0.4 * marginOf(order)) / TEMPERATURE);
const { made, gain } = evolve(pools.map(factorOf), priors, settings);
// The first order always pays for itself.
console.log(JSON.stringify(gain > 1 ? [...orders.keys()].filter((id) => made[id]) : [0]));
