// Forecasts each dealer's lots: the distribution of most entropy whose mean deliveries are the position.

const { problem } = require("../search.js");
const { position, dealers, addTo, dot, cholesky, solveBoth, spread, tolerated } = require("./book.js");

const ROUNDS = 40;
const CORE_STIFFNESS = 4; // keeps the core's lots nearer the middle of their ranges than the others'
const EVENNESS = 10; // how strongly each stage is held to the same number of dealers
const SLACK = 2000; // the heat at which the mean deliveries may miss the position

/** Return the distribution in which x lots, if x is not 0, are `odds * exp(slope * x)` times as likely as none. */
function distribution({ most }, odds, slope) {
  const weights = Float64Array.from({ length: most + 1 }, (_, x) => (x ? odds * Math.exp(slope * x) : 1));
  const total = weights.reduce((a, b) => a + b);
  const expect = (value) => weights.reduce((sum, weight, x) => sum + weight * value(x), 0) / total;
  const mean = expect((x) => x);
  const chances = weights.map((weight) => weight / total);
  return { chances, odds, slope, mean, variance: expect((x) => (x - mean) ** 2) + 1e-3, use: 1 - chances[0] };
}

/** Return the distribution of each dealer's lots, by index. A plan is expected to use all the dealers that it may. */
function forecast({ core, stages }) {
  const tilts = new Float64Array(position.length), forecasts = [], slack = tolerated(SLACK);
  const odds = stages.map(() => 0.02);
  for (let round = 0; round < ROUNDS; round++) {
    const covariance = tolerated(SLACK), miss = position.map((amount, token) => amount - dot(slack[token], tilts));
    const add = (dealer, odds, stiffness) => {
      const lots = distribution(dealer, odds, dot(dealer.lot, tilts) / stiffness);
      forecasts[dealer.index] = lots;
      addTo(miss, dealer.lot, -lots.mean);
      spread(covariance, dealer, lots.variance / stiffness);
      return lots.use;
    };
    for (const dealer of core) add(dealer, 1, CORE_STIFFNESS);
    const uses = stages.map(({ own }, i) => own.reduce((sum, dealer) => sum + add(dealer, odds[i], 1), 0));
    // This is a damped Newton step for the tilts, which say how much each token is favoured.
    const step = solveBoth(cholesky(covariance), miss);
    const steepest = Math.max(...dealers.map(({ lot, most }) => Math.abs(dot(lot, step)) * most));
    addTo(tilts, step, Math.min(0.7, 3 / steepest));
    // Each stage's odds move towards an equal share of the dealers that the core leaves.
    const wanted = stages.map(({ own }) => Math.min(0.85 * own.length, 1));
    const scale = (problem.max_dealers - core.length) / wanted.reduce((a, b) => a + b, 0);
    stages.forEach(({ own }, i) => {
      if (own.length) odds[i] *= ((scale * wanted[i]) / uses[i]) ** 0.7 / (10 * odds[i] * own.length) ** (1 / EVENNESS);
    });
  }
  return forecasts;
}

module.exports = { forecast };
