// The problem in dollars at market prices, and the linear algebra that the solver's parts share.
// A vector has an entry for each token. That of USDC, the first, is 0.

const { problem } = require("../search.js");

const prices = problem.tokens.map((token) => token.price_usd / 1e6);
const position = Float64Array.from(problem.tokens, ({ balance }, token) => (token ? balance * prices[token] : 0));

const dealers = problem.dealers.map(({ max_lots, basket }, index) => {
  const lot = new Float64Array(prices.length);
  for (const [token, amount] of basket) lot[token] = amount * prices[token];
  const tokens = basket.map(([token]) => token);
  // These are the mean and the variance of a number of lots that is drawn at random.
  return { index, lot, tokens, most: max_lots, mean: max_lots / 2, variance: (max_lots * (max_lots + 2)) / 12 };
});

const pools = problem.pools.map(({ tokens, reserves }) => ({ tokens, depth: reserves[0] * prices[tokens[0]] }));

const matrix = (rows, columns = rows) => Array.from({ length: rows }, () => new Float64Array(columns));

function dot(a, b, length = a.length) {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += a[i] * b[i];
  return sum;
}

/** Add a multiple of the first `length` entries of `source` to `target`. */
function addTo(target, source, factor, length = target.length) {
  for (let i = 0; i < length; i++) target[i] += factor * source[i];
}

/** Return the lower triangular matrix whose rows have these inner products. */
function cholesky(gram) {
  const lower = matrix(gram.length);
  lower.forEach((row, i) => {
    for (let j = 0; j < i; j++) row[j] = (gram[i][j] - dot(row, lower[j], j)) / lower[j][j];
    row[i] = Math.sqrt(gram[i][i] - dot(row, row, i));
  });
  return lower;
}

/** Solve `lower * x = vector`. */
function solveLower(lower, vector) {
  const x = new Float64Array(vector.length);
  lower.forEach((row, i) => (x[i] = (vector[i] - dot(row, x, i)) / row[i]));
  return x;
}

/** Solve `lower * lower' * x = vector`. */
function solveBoth(lower, vector) {
  const x = solveLower(lower, vector);
  for (let i = x.length - 1; i >= 0; i--) {
    x[i] /= lower[i][i];
    addTo(x, lower[i], -x[i], i);
  }
  return x;
}

/** Add the variance of a dealer's deliveries to a covariance of the tokens' amounts. */
function spread(covariance, { lot, tokens }, variance) {
  for (const a of tokens) for (const b of tokens) covariance[a][b] += variance * lot[a] * lot[b];
}

const FEE_RESISTANCE = 0.003 / 1000; // the fee, as a quadratic loss that equals it on a typical swap

// A swap of x dollars loses about x² / depth, as a current heats a resistor, and USDC is the ground.
const laplacian = matrix(prices.length);
for (const { tokens, depth } of pools) {
  const conductance = 1 / (1 / depth + FEE_RESISTANCE);
  for (const a of tokens) for (const b of tokens) if (a && b) laplacian[a][b] += a === b ? conductance : -conductance;
}
laplacian[0][0] = 1;
const network = cholesky(laplacian);

/** Return a vector whose squared length is about what it costs to square these leftovers in the pools. */
const whiten = (leftovers) => solveLower(network, leftovers);

/** Return the covariance of leftovers whose density falls by a factor of e with each `heat` dollars that they cost. */
const tolerated = (heat) => laplacian.map((row) => row.map((entry) => (entry * heat) / 2));

module.exports = {
  prices, position, dealers, pools, matrix, dot, addTo, cholesky, solveLower, solveBoth, spread, whiten, tolerated,
};
