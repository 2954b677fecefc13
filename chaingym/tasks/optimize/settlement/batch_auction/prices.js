// Sets the prices by Newton's method. An order's claim, max(0, surplus), is smoothed over a `blur` of some dollars.
//
// Prices do two jobs. They decide the claims, and they decide what filled orders get, so that a small change of prices
// moves excess from token to token far more cheaply than the pools can take it.

const { tokens, orders, surplusOf, proceedsOf, slopeOf, totalCost } = require("./batch.js");
const { diagonal, dot, addOuter, inverse } = require("./matrix.js");

const LOWEST_PRICE = 0.98001; // Every cost is in proportion to the prices, so they are as low as is allowed.
const HIGHEST_PRICE = 1.01999;
const ANCHOR = 1e5; // keeps the Hessian definite, though only the ratios of prices matter

const chanceOf = (order, blur) => 1 / (1 + Math.exp(-surplusOf(order) / blur));

/** Return the smoothed claims' gradient and Hessian in the logarithms of the prices, net of what the fills honour. */
function claimSlopes(blur) {
  const gradient = new Float64Array(tokens.length);
  const hessian = diagonal(tokens.map(() => ANCHOR));
  for (const order of orders) {
    const chance = chanceOf(order, blur);
    const sell = order.sell.index, buy = order.buy.index;
    const curvature = (chance * (1 - chance) * order.gives ** 2) / blur + ANCHOR;
    gradient[sell] += (chance - order.filled) * order.gives;
    gradient[buy] -= (chance - order.filled) * order.gives;
    hessian[sell][sell] += curvature;
    hessian[buy][buy] += curvature;
    hessian[sell][buy] -= curvature;
    hessian[buy][sell] -= curvature;
  }
  return { gradient, hessian };
}

/** Return how each token's excess changes with the logarithm of each price, if orders are filled to `shareOf`. */
function leverage(shareOf) {
  const rows = diagonal(tokens.map(() => 0));
  for (const order of orders) {
    const gets = shareOf(order) * proceedsOf(order);
    rows[order.buy.index][order.sell.index] -= gets;
    rows[order.buy.index][order.buy.index] += gets;
  }
  return rows;
}

/** Take as much of a Newton step as lowers the objective. */
function descend({ gradient, hessian }, objective) {
  const steps = inverse(hessian).map((row) => -dot(row, gradient));
  const before = tokens.map((token) => token.price), start = objective();
  for (let length = 1; length > 1e-3; length /= 2) {
    const prices = before.map((price, i) => price * Math.exp(length * steps[i]));
    const scale = LOWEST_PRICE / Math.min(...prices);
    tokens.forEach((token, i) => (token.price = Math.min(HIGHEST_PRICE, prices[i] * scale)));
    if (objective() < start) return;
  }
  tokens.forEach((token, i) => (token.price = before[i]));
}

/** Return what smoothing adds to the claims. */
function smoothing(blur) {
  return orders.reduce((sum, order) => sum + blur * Math.log1p(Math.exp(-Math.abs(surplusOf(order)) / blur)), 0);
}

/** With nothing filled, set the prices that make the smoothed claims least. These would clear divisible orders. */
function discover(finalBlur) {
  const objective = (blur) => (totalCost() + smoothing(blur)) / tokens.reduce((sum, { price }) => sum + price, 0);
  for (const blur of [30, 20, 10, 6, 4, 2, 1, 1, 1, 1].map((factor) => factor * finalBlur)) {
    descend(claimSlopes(blur), () => objective(blur));
  }
}

/** Set the prices that make the present fills cheapest, in so many steps from one blur to another. */
function reprice(steps, firstBlur, lastBlur) {
  for (let step = 0; step < steps; step++) {
    const blur = firstBlur * (lastBlur / firstBlur) ** (step / (steps - 1));
    totalCost();
    const { gradient, hessian } = claimSlopes(blur);
    leverage((order) => (surplusOf(order) > 0 ? order.filled : 0)).forEach((row, i) => {
      const token = tokens[i];
      const slope = slopeOf(token);
      row.forEach((entry, j) => (gradient[j] += slope * entry));
      addOuter(hessian, (2 / token.easedDepth) * Math.max(1, slope / -0.5), row);
    });
    descend({ gradient, hessian }, () => totalCost() + smoothing(blur));
  }
  return totalCost();
}

/**
 * Model what the excesses cost once the prices and the pools have absorbed them. If they change by r, the cost changes
 * by about 2 pulls' r + r' matrix r.
 */
function strain(blur) {
  totalCost();
  const { gradient, hessian } = claimSlopes(blur);
  const freedom = inverse(hessian);
  const rows = leverage((order) => (surplusOf(order) > 0 ? order.filled : 0));
  const moved = rows.map((row) => Float64Array.from(freedom, (column) => dot(row, column)));
  const give = moved.map((row) => Float64Array.from(rows, (other) => 2 * dot(row, other)));
  tokens.forEach((token, i) => (give[i][i] += token.easedDepth));
  const matrix = inverse(give);
  const excesses = Float64Array.from(tokens, (token, i) => token.excess - dot(moved[i], gradient));
  return { matrix, pulls: Float64Array.from(matrix, (row) => dot(row, excesses)) };
}

module.exports = { discover, reprice, strain };
