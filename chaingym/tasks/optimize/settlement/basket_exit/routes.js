// Squares the leftovers in the pools at the least cost, which is a convex problem.
//
// Each token gets a shadow price, and each pool is traded until it agrees with the prices. A token's price is moved
// until its trades cancel its leftover, one token at a time, until no price moves.

const { prices, pools } = require("./book.js");

const KEPT = 0.997; // of what is paid into a pool
const ROOT = Math.sqrt(KEPT);
const SPARE = 0.001; // the dollars of each token that are left for rounding

const links = prices.map((_, token) =>
  pools
    .filter(({ tokens }) => tokens.includes(token))
    .map(({ tokens, depth }) => ({ other: tokens[0] + tokens[1] - token, depth })),
);

/** Return the dollars of a token that a pool gives, by the ratio of the roots of the other's price and its own. */
function received(depth, ratio) {
  if (ratio * ROOT > 1) return (-depth * (ratio * ROOT - 1)) / KEPT;
  return ratio < ROOT ? depth * (1 - ratio / ROOT) : 0;
}

function inflow(token, root, roots) {
  let sum = 0;
  for (const { other, depth } of links[token]) sum += received(depth, roots[other] / root);
  return sum;
}

/** Return the swaps that square the leftovers to within `tolerance` dollars each, and the dollars that this loses. */
function route(leftovers, tolerance = SPARE / 10) {
  const roots = prices.map(() => 1), depths = links.map((own) => own.reduce((sum, { depth }) => sum + depth, 0));
  let worst = Infinity;
  for (let sweep = 0; sweep < 100_000 && worst > tolerance; sweep++) {
    worst = 0;
    for (let token = 1; token < roots.length; token++) {
      const excess = leftovers[token] - SPARE + inflow(token, roots[token], roots);
      roots[token] *= 1 - Math.max(-0.1, Math.min(0.1, excess / depths[token]));
      worst = Math.max(worst, Math.abs(excess));
    }
  }
  const swaps = pools.flatMap(({ tokens, depth }, pool) =>
    tokens.flatMap((token, side) => {
      const paid = -received(depth, roots[tokens[1 - side]] / roots[token]);
      return paid > 0 ? [pool, side, Math.round(paid / prices[token])] : [];
    }),
  );
  const loss = leftovers.reduce((a, b) => a + b) - inflow(0, 1, roots);
  return { swaps, loss: worst > tolerance ? Infinity : loss };
}

module.exports = { route };
