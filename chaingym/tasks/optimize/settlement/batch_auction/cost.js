// The plan's cost and its slopes. Each max(0, x) in the cost is smoothed over a `blur` of some dollars.
// The unknowns are the fill of each partially fillable order, and then the logarithm of each price.

const { tokens, orders, surplusOf } = require("./batch.js");
const { diagonal } = require("./matrix.js");

const FEE = 0.997;
const DEEPEST_LACK = 0.45; // as a share of the reserve, beyond which a steep penalty begins
const FREE_EXCESS = 0.008; // the middle of the excesses that a pool takes without loss, as a share of its reserve
const SWAP_BLUR = 0.1, FILL_BLUR = 0.3; // as shares of the blur
const ANCHOR = 1e7; // keeps the Hessian definite, though only the ratios of prices matter

const partials = orders.filter((order) => order.isPartial);
const excesses = new Float64Array(tokens.length);

const chanceOf = (x, blur) => (x > 20 * blur ? 1 : x < -20 * blur ? 0 : 1 / (1 + Math.exp(-x / blur)));
const ramp = (x, blur) => (x > 20 * blur ? x : x < -20 * blur ? 0 : blur * Math.log1p(Math.exp(x / blur)));

/** Return what a token's swap loses for an excess, or for a lack if that is negative. A gain is a negative loss. */
function trueLoss({ depth, price }, excess) {
  const swapped = Math.max(excess, -DEEPEST_LACK * depth), beyond = swapped - excess;
  const brings = (swapped * depth) / (swapped >= 0 ? depth / FEE + swapped : FEE * (depth + swapped));
  return swapped * price - brings + beyond * (3 + beyond);
}

/** Return a quadratic stand-in for that loss, on which Newton's method converges from afar. */
const roughLoss = ({ depth }, excess) => (excess - FREE_EXCESS * depth) ** 2 / depth;

/** Bring `excesses` up to date, and return what the orders cost in compensation and top-ups. */
function claims(blur) {
  let cost = 0;
  excesses.fill(0);
  for (const order of orders) {
    const surplus = surplusOf(order), claim = ramp(surplus, blur);
    cost += claim - order.filled * surplus;
    excesses[order.sell.index] += order.filled * order.gives;
    excesses[order.buy.index] -= order.filled * (order.asks + claim / order.buy.price);
  }
  return cost;
}

/** Return the whole cost, with a term that keeps partial fills off their bounds. */
function totalCost(blur, lossOf) {
  let cost = claims(blur);
  for (const token of tokens) cost += ramp(lossOf(token, excesses[token.index]), SWAP_BLUR * blur);
  for (const { filled } of partials) {
    cost += FILL_BLUR * blur * (filled * Math.log(filled) + (1 - filled) * Math.log(1 - filled));
  }
  return cost;
}

/** Return the gradient and Hessian of `claims` in the prices, and the `leverage` of each price on each excess. */
function claimSlopes(blur, offset = 0) {
  const size = offset + tokens.length, gradient = new Float64Array(size);
  const hessian = diagonal(new Array(size).fill(ANCHOR));
  const leverage = tokens.map(() => new Float64Array(size));
  for (const order of orders) {
    const chance = chanceOf(surplusOf(order), blur), value = order.gives * order.sell.price;
    const sell = offset + order.sell.index, buy = offset + order.buy.index;
    const curvature = (chance * (1 - chance) * value * value) / blur + ANCHOR / 10;
    gradient[sell] += (chance - order.filled) * value;
    gradient[buy] -= (chance - order.filled) * order.asks * order.buy.price;
    hessian[sell][sell] += curvature;
    hessian[buy][buy] += curvature;
    hessian[sell][buy] -= curvature;
    hessian[buy][sell] -= curvature;
    leverage[order.buy.index][sell] -= chance * order.filled * order.gives;
    leverage[order.buy.index][buy] += chance * order.filled * order.gives;
  }
  return { gradient, hessian, leverage };
}

/** Return the slope and curvature of a token's smoothed loss at its present excess. */
function swapSlopes(token, blur, lossOf) {
  const excess = excesses[token.index], loss = lossOf(token, excess), chance = chanceOf(loss, blur);
  const above = lossOf(token, excess + 3), below = lossOf(token, excess - 3), slope = (above - below) / 6;
  const bend = Math.max(2 / token.depth, (above + below - 2 * loss) / 9);
  return { slope: chance * slope, curvature: bend + (chance * (1 - chance) * slope * slope) / blur };
}

/** Return the gradient and Hessian of `totalCost`. */
function totalSlopes(blur, lossOf) {
  claims(blur);
  const { gradient, hessian, leverage } = claimSlopes(blur, partials.length);
  partials.forEach((order, i) => {
    gradient[i] = FILL_BLUR * blur * Math.log(order.filled / (1 - order.filled)) - surplusOf(order);
    hessian[i][i] = (FILL_BLUR * blur) / (order.filled * (1 - order.filled));
    leverage[order.sell.index][i] = order.gives;
    leverage[order.buy.index][i] = -order.asks;
  });
  for (const token of tokens) {
    const { slope, curvature } = swapSlopes(token, SWAP_BLUR * blur, lossOf), row = leverage[token.index], used = [];
    for (let i = 0; i < row.length; i++) if (row[i] !== 0) used.push(i);
    for (const i of used) {
      gradient[i] += slope * row[i];
      for (const j of used) hessian[i][j] += curvature * row[i] * row[j];
    }
  }
  return { gradient, hessian };
}

module.exports = {
  FREE_EXCESS, partials, excesses, chanceOf, trueLoss, roughLoss, claims, totalCost, claimSlopes, totalSlopes,
};
