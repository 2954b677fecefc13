// Finds the prices that would clear divisible orders, and lists each pair's cheap options at them. A beam search picks
// among the options, first for the whole batch and then for one region after another. It works on a quadratic model
// of the imbalances, so each change that it proposes is repriced, and kept only if the true cost falls.
// This is done from several starts, and the best plan then takes what it can from the others.

const { random } = require("../search.js");
const { pairs, snapshot, plan } = require("./batch.js");
const { search } = require("./beam.js");
const { optionsOf, apply } = require("./options.js");
const { discover, reprice, appraise } = require("./prices.js");
const { tokensOf, drawRegion, groupsOf, orderOf } = require("./regions.js");
const { strain, estimate } = require("./strain.js");

const BLUR = 7; // in dollars
const STARTS = 7;
const EARLY_REGIONS = 0.1, LATE_REGIONS = 0.35; // for each pair
const SHAPES = [{ size: 50, width: 1000 }, { size: 90, width: 3000 }];
const DOUBT = 40; // in dollars, by which a change may seem to lose and still be repriced
const NO_CHANGES = new Map();

const between = (low, high) => low * (high / low) ** random();
const tried = new Set();
let least = Infinity;

/** Make some changes if that lowers the true cost. */
function attempt(changes) {
  const undo = snapshot();
  for (const pair of pairs) apply(pair, changes.get(pair) ?? pair.option);
  const cost = appraise(least);
  if (cost < least) least = cost;
  else undo();
}

/** Return the parts of some changes that share no token, and then the whole. */
function partsOf(changes) {
  const groups = groupsOf(tokensOf([...changes.keys()]), changes);
  const parts = groups.map((group) => new Map([...changes].filter(([pair]) => group.includes(pair.first))));
  return parts.length > 1 ? [...parts, changes] : parts;
}

/** Attempt the parts of some changes that are new, and that the model finds promising. */
function consider(model, changes) {
  for (const part of partsOf(changes)) {
    const moves = [...part].filter(([pair, option]) => option !== pair.option);
    const name = moves.map(([pair, option]) => `${pair.option.first}:${option.first}`).sort().join();
    if (moves.length === 0 || tried.has(name)) continue;
    if (estimate(model, part) > estimate(model, NO_CHANGES) + DOUBT) continue;
    tried.add(name);
    attempt(part);
  }
}

/** Search so many regions for each pair, each with a model of its own. */
function improve(regions) {
  tried.clear();
  for (let step = 0; step < regions * pairs.length; step++) {
    const model = strain(between(2.5, 7), between(0.7, 2)), { size, width } = SHAPES[step % SHAPES.length];
    consider(model, search(model, orderOf(drawRegion(size), 300), width, between(6, 12)));
  }
}

/** Make a plan from the discovered prices, and return its cost, its options and a function that brings it back. */
function start(reset) {
  reset();
  least = Infinity;
  attempt(search(strain(BLUR, between(1.1, 1.5)), orderOf(pairs, 3000), 8000, 9));
  improve(EARLY_REGIONS);
  return { cost: least, options: pairs.map((pair) => [pair, pair.option]), restore: snapshot() };
}

discover(BLUR);
for (const pair of pairs) pair.options = optionsOf(pair);
const reset = snapshot();
const [best, ...others] = Array.from({ length: STARTS }, () => start(reset)).sort((a, b) => a.cost - b.cost);
best.restore();
least = best.cost;
for (const { options } of others) {
  partsOf(new Map(options.filter(([pair, option]) => option !== pair.option))).forEach(attempt);
}
improve(LATE_REGIONS);
reprice(100, 0.5, 0.005);
console.log(JSON.stringify(plan()));
