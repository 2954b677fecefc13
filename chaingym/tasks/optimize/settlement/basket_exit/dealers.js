// Chooses the dealers for a fund so small that all its tokens can be the core, by annealing.
//
// If each chosen dealer got a random number of lots, the total would be about normal. The best choice has the most
// combinations of lots near the position: the number of combinations, times that normal density at the position.

const { problem, random } = require("../search.js");
const { position, dealers, matrix, dot, addTo, cholesky, solveLower, whiten } = require("./book.js");

const TRIALS = 300; // for each dealer that a plan may use
const [HOT, COLD] = [0.6, 0.1]; // It ends warm, so that each call gives other dealers.
const SLACK = 3; // a variance that the pools add, in dollars of loss

/** Return the inner products, under the inverse of the total's covariance, of each lot and of the mean leftovers. */
function productsFor(chosen) {
  const lots = dealers.map((dealer) => whiten(dealer.lot)), leftovers = whiten(position);
  const covariance = matrix(position.length);
  covariance.forEach((row, token) => (row[token] = SLACK));
  for (const { index, mean, variance } of chosen) {
    addTo(leftovers, lots[index], -mean);
    covariance.forEach((row, token) => addTo(row, lots[index], variance * lots[index][token]));
  }
  const lower = cholesky(covariance), vectors = [...lots, leftovers].map((vector) => solveLower(lower, vector));
  return vectors.map((a) => Float64Array.from(vectors, (b) => dot(a, b)));
}

/** Add a dealer (sign 1) or drop it (sign -1), in the products where it has this row. Return the logarithm's gain. */
function toggle(products, row, { most, mean, variance }, sign) {
  const last = products.length - 1, before = products[last][last];
  const own = products[row].slice(), stretch = 1 + sign * variance * own[row];
  for (let i = 0; i <= last; i++) addTo(products[i], own, (-sign * variance * own[i]) / stretch);
  addTo(products[last], products[row], -sign * mean);
  for (let i = 0; i <= last; i++) products[i][last] -= sign * mean * products[i][row];
  return sign * Math.log(most + 1) - Math.log(stretch) / 2 - (products[last][last] - before) / 2;
}

/** Return as many dealers as a plan may use. */
function chooseDealers() {
  const chosen = dealers.slice(0, problem.max_dealers), others = dealers.slice(problem.max_dealers);
  const trials = TRIALS * problem.max_dealers, corner = matrix(3);
  let products = productsFor(chosen), accepted = 0;
  for (let trial = 0; trial < trials; trial++) {
    const i = Math.floor(random() * chosen.length), j = Math.floor(random() * others.length);
    const rows = [others[j].index, chosen[i].index, dealers.length];
    for (let a = 0; a < 3; a++) for (let b = 0; b < 3; b++) corner[a][b] = products[rows[a]][rows[b]];
    const gain = toggle(corner, 0, others[j], 1) + toggle(corner, 1, chosen[i], -1);
    if (!(gain > (HOT + ((COLD - HOT) * trial) / trials) * Math.log(random()))) continue;
    toggle(products, rows[0], others[j], 1);
    toggle(products, rows[1], chosen[i], -1);
    [chosen[i], others[j]] = [others[j], chosen[i]];
    if (++accepted % 500 === 0) products = productsFor(chosen); // Rounding errors add up.
  }
  return chosen;
}

module.exports = { chooseDealers };
