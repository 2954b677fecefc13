// Prints a plan. It tries several arrangements of the tokens with narrow searches, and the best with wide ones.

const { position, dealers, addTo } = require("./book.js");
const { settleStages } = require("./beam.js");
const { Core } = require("./core.js");
const { chooseDealers } = require("./dealers.js");
const { forecast } = require("./forecast.js");
const { route } = require("./routes.js");
const { arrangements } = require("./stages.js");
const { tabulateAll } = require("./tables.js");

const TOKENS = position.length - 1;
const SMALL = 40; // the most tokens that are always tried as one core, too
const RESTARTS = 3; // with other dealers, for a fund of that size. A smaller one gets more.
const ARRANGEMENTS = 3;
const FINALISTS = 2;
const NARROW = { combinations: 8000, states: 1500, points: 100 * TOKENS };
const WIDE = { combinations: 30_000, states: 100 * TOKENS, points: 800 * TOKENS };
const STAGE_HEATS = [9, 16];
const CORE_HEATS = [50, 22];

let best = { loss: Infinity };

/** Route what a trail's sales leave, keep the plan if it is the best so far, and return its loss. */
function consider(trail) {
  const lots = dealers.map(() => 0), leftovers = position.slice();
  for (let sale = trail; sale; sale = sale.before) {
    lots[sale.dealer.index] = sale.lots;
    addTo(leftovers, sale.dealer.lot, -sale.lots);
  }
  if (!lots.some(Boolean)) return Infinity;
  const { swaps, loss } = route(leftovers);
  if (loss < best.loss) best = { loss, plan: [...lots, ...swaps] };
  return loss;
}

/** Search an arrangement with this much effort, and return the least loss that was found. */
function search({ arrangement, forecasts, heat }, effort) {
  const states = settleStages(tabulateAll(arrangement, forecasts, heat, effort.combinations), effort.states);
  if (states.length === 0) return Infinity;
  const core = new Core(arrangement.core, forecasts);
  return Math.min(...CORE_HEATS.flatMap((coreHeat) => core.complete(states, coreHeat, effort.points)).map(consider));
}

/** Settle all tokens as one core, at falling heats until no plan is within the dealers' limits. */
function searchWhole() {
  const arrangement = { core: chooseDealers(), stages: [] };
  const core = new Core(arrangement.core, forecast(arrangement));
  for (let heat = 20_000; heat > 1; heat /= 2) {
    const trails = core.complete([{ leftovers: position, trail: null }], heat, NARROW.points);
    if (trails.length === 0 && best.plan) return;
    trails.forEach(consider);
  }
}

const trials = arrangements(ARRANGEMENTS).flatMap((arrangement) => {
  const forecasts = forecast(arrangement);
  return STAGE_HEATS.map((heat) => ({ arrangement, forecasts, heat }));
});
for (const trial of trials) trial.loss = search(trial, NARROW);
for (const trial of trials.sort((a, b) => a.loss - b.loss || 0).slice(0, FINALISTS)) search(trial, WIDE);
for (let i = 0; i < Math.floor(SMALL / TOKENS) * RESTARTS; i++) searchWhole();
if (!best.plan) searchWhole();
console.log(JSON.stringify(best.plan));
