// Lists the combinations of each stage's dealers and lots, with what the beam needs to score them quickly.
//
// What a stage leaves must be what the later dealers take, which is about normal, plus what the pools square cheaply.
// So the negative logarithm of a combination's chance is a quadratic form in its lots.

const { problem } = require("../search.js");
const { position, dot, addTo, cholesky, solveBoth, spread, tolerated } = require("./book.js");
const { Skew } = require("./skew.js");

const STRIDE = 8; // A combination has a dealer and its lots in turn, for up to four dealers.
const SURPRISES = [-20, 25]; // the range in which a limit on the combinations' surprise is sought
const CORE_SHARE = 0.6; // of the core's variance that the stages count on, which keeps its lots off their bounds

/** Call `visit` with each combination of lots whose surprise is within a limit. */
function eachCombination(surprises, limit, visit) {
  const picks = [], least = surprises.map((own) => Math.min(0, ...own));
  const relief = least.map((_, first) => least.slice(first + 1).reduce((a, b) => a + b, 0));
  (function extend(first, surprise) {
    if (surprise <= limit) visit(picks);
    for (let i = first; i < surprises.length && picks.length < STRIDE; i++) {
      for (let x = 1; x < surprises[i].length; x++) {
        if (surprise + surprises[i][x] + relief[i] > limit) continue;
        picks.push(i, x);
        extend(i + 1, surprise + surprises[i][x]);
        picks.length -= 2;
      }
    }
  })(0, 0);
}

/** Return at least `wanted` of a stage's likeliest combinations, if it has so many, in rows of `STRIDE` numbers. */
function likelyCombinations(own, lots, wanted) {
  const surprises = own.map(({ most }, i) =>
    Array.from({ length: most + 1 }, (_, x) => (x ? -Math.log(lots[i].odds) - lots[i].slope * x : 0)),
  );
  let limit = SURPRISES[0], count = 0;
  while (count < wanted && limit < SURPRISES[1]) {
    limit += 0.5;
    count = 0;
    eachCombination(surprises, limit, () => count++);
  }
  const rows = new Uint8Array(STRIDE * count);
  eachCombination(surprises, limit, (picks) => rows.set(picks, STRIDE * --count));
  return rows;
}

/**
 * Return a stage's table, given the mean and the covariance of all that comes after it. The combinations are sorted by
 * a key, which is about how much they take of the stage's token, in standard deviations of what may be left of it.
 */
function tabulate({ token, own }, lots, later, covariance, wanted) {
  const lower = cholesky(covariance), probes = own.map(({ lot }) => solveBoth(lower, lot));
  const gauge = solveBoth(lower, position.map((_, other) => +(other === token)));
  const form = probes.map((probe) => Float64Array.from(own, ({ lot }) => dot(probe, lot)));
  const sharpness = Math.sqrt(gauge[token]), units = own.map(({ lot }) => dot(gauge, lot) / sharpness);
  const rows = likelyCombinations(own, lots, wanted), count = rows.length / STRIDE;
  const keys = new Float64Array(count), costs = keys.slice(), uses = new Uint8Array(count);
  for (let row = 0; row < count; row++) {
    for (let a = STRIDE * row, end = a + STRIDE; a < end && rows[a + 1]; a += 2) {
      const i = rows[a], x = rows[a + 1];
      uses[row]++;
      keys[row] += units[i] * x;
      costs[row] += ((form[i][i] * x) / 2 - lots[i].slope) * x;
      for (let b = a + 2; b < end; b += 2) costs[row] += form[i][rows[b]] * x * rows[b + 1];
    }
  }
  const order = Uint32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b]), picks = new Uint8Array(rows.length);
  order.forEach((row, to) => picks.set(rows.subarray(STRIDE * row, STRIDE * (row + 1)), STRIDE * to));
  const means = Float64Array.from(lots, ({ mean }) => mean);
  return {
    own,
    probes,
    picks,
    gauge: gauge.map((entry) => entry / sharpness),
    later: later.slice(),
    keys: keys.map((_, i) => keys[order[i]]),
    costs: costs.map((_, i) => costs[order[i]]),
    uses: uses.map((_, i) => uses[order[i]]),
    means,
    meanPulls: Float64Array.from(form, (row) => dot(row, means)),
    posterior: cholesky(form.map((row, i) => row.map((entry, j) => (i === j ? entry + 1 / lots[i].variance : entry)))),
  };
}

/** Return a table for each stage. Its `allowed` is how many dealers a plan should have used by the stage's end. */
function tabulateAll({ core, stages }, forecasts, heat, wanted) {
  const covariance = tolerated(heat), later = new Float64Array(position.length), tables = [];
  let allowed = problem.max_dealers - core.length;
  const skews = Array.from(position.keys(), (token) => new Skew(position[token]));
  const include = (dealer, share) => {
    for (const token of dealer.tokens) skews[token] = skews[token].plus(dealer.lot[token], forecasts[dealer.index]);
    addTo(later, dealer.lot, forecasts[dealer.index].mean);
    spread(covariance, dealer, share * forecasts[dealer.index].variance);
  };
  for (const dealer of core) include(dealer, CORE_SHARE);
  for (const stage of stages.toReversed()) {
    const lots = stage.own.map(({ index }) => forecasts[index]);
    tables.unshift({ ...tabulate(stage, lots, later, covariance, wanted), allowed, skews: skews.slice() });
    for (const dealer of stage.own) include(dealer, 1);
    allowed -= lots.reduce((sum, { use }) => sum + use, 0);
  }
  return tables;
}

module.exports = { STRIDE, tabulateAll };
