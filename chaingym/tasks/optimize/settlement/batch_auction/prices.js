// Sets the prices and the partial fills by Newton's method.
//
// Prices do two jobs. They decide the claims, and they decide what filled orders get, so that a small change of prices
// moves excess from token to token far more cheaply than the pools can take it.

const { tokens, orders, surplusOf } = require("./batch.js");
const { partials, excesses, chanceOf, trueLoss, roughLoss, claims, totalCost } = require("./cost.js");
const { claimSlopes, totalSlopes } = require("./cost.js");
const { solve } = require("./matrix.js");

const LOWEST_PRICE = 0.98001; // Every cost is in proportion to the prices, so they are as low as is allowed.
const HIGHEST_PRICE = 1.01999;
const LONGEST_STEP = 3; // in the log-odds of a partial fill
const MARGIN = 1e-6; // between a partial fill and its bounds
const DISCOVERY_STEPS = 20;
const STRIDE = 3e-5; // the longest step in a price while it is discovered, for each dollar of blur
const HOPE = 25; // in dollars, the most that the last steps are expected to save
const SHARP = 1e-6; // a blur that changes nothing

/** Scale the prices down as far as is allowed. */
function lower() {
  const scale = LOWEST_PRICE / Math.min(...tokens.map((token) => token.price));
  for (const token of tokens) token.price = Math.min(HIGHEST_PRICE, token.price * scale);
}

/** Return a fill that is moved by about `change`, and stays within its bounds. */
function moved(fill, change) {
  const step = Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, change / (fill * (1 - fill))));
  return Math.max(MARGIN, Math.min(1 - MARGIN, fill / (fill + (1 - fill) * Math.exp(-step))));
}

/** Take as much of a Newton step as lowers the objective, in the fills of the `free` orders and in the prices. */
function descend({ gradient, hessian }, free, objective) {
  const steps = solve(hessian, gradient), start = objective();
  const prices = tokens.map((token) => token.price), fills = free.map((order) => order.filled);
  for (let length = 1; length > 1e-3; length /= 2) {
    free.forEach((order, i) => (order.filled = moved(fills[i], -length * steps[i])));
    tokens.forEach((token, i) => (token.price = prices[i] * Math.exp(-length * steps[free.length + i])));
    if (objective() < start) return;
  }
  free.forEach((order, i) => (order.filled = fills[i]));
  tokens.forEach((token, i) => (token.price = prices[i]));
}

/** Set the prices and the fills that would clear the batch if its orders were divisible. */
function discover(finalBlur) {
  for (let step = DISCOVERY_STEPS; step >= 0; step--) {
    const blur = finalBlur * Math.max(1, 1.3 ** (step - 5));
    for (const order of orders) order.filled = chanceOf(surplusOf(order), blur);
    claims(SHARP);
    if (step === 0) return;
    const steps = solve(claimSlopes(blur).hessian, excesses.slice());
    const length = Math.min(1, (STRIDE * blur) / Math.max(...steps.map(Math.abs)));
    tokens.forEach((token, i) => (token.price *= Math.exp(-length * steps[i])));
    lower();
  }
}

/** Step towards the cheapest prices and partial fills, from one blur to another, and return the true cost. */
function reprice(steps, firstBlur, lastBlur, lossOf = trueLoss) {
  for (let step = 0; step < steps; step++) {
    const blur = firstBlur * (lastBlur / firstBlur) ** (step / (steps - 1));
    descend(totalSlopes(blur, lossOf), partials, () => totalCost(blur, lossOf));
  }
  lower();
  return totalCost(SHARP, trueLoss);
}

/** Set the prices and partial fills for new fills, and return the cost. Give up early if it will be above `limit`. */
function appraise(limit) {
  reprice(3, 6, 3, roughLoss);
  const early = reprice(12, 4, 0.8);
  return early > limit + HOPE ? early : reprice(30, 0.8, 0.05);
}

module.exports = { SHARP, discover, reprice, appraise };
