// Finds the prices that would clear divisible orders, and then anneals the fills while the prices follow them.
// The pools are first treated as far deeper than they are, so that the fills can come into balance by degrees.

const { anneal } = require("./anneal.js");
const { orders, surplusOf, ease, totalCost, snapshot, plan } = require("./batch.js");
const { discover, reprice, strain } = require("./prices.js");

const STAGES = 40;
const MOVES = 3000; // for each order
const HOT = 15, COLD = 6; // in dollars
const FIRST_BLUR = 10, LAST_BLUR = 5; // in dollars
const FIRST_EASE = 100, LAST_EASE = 1.01;
const SETBACK = 1.3; // A stage that multiplies the cost by more has outrun its model, and is undone.

const between = (first, last, progress) => first * (last / first) ** progress;

/** Anneal the fills against a model of the prices, move the prices, and return the cost. */
function stage(blur, temperature, moves) {
  anneal(strain(blur), temperature, moves);
  return reprice(3, blur, blur);
}

discover(FIRST_BLUR);
for (const order of orders) order.filled = surplusOf(order) > 0 ? 1 : 0;
for (const factor of [1000, 100, 10, 3]) {
  ease(factor * FIRST_EASE);
  stage(FIRST_BLUR, HOT, 30 * orders.length);
}
for (let step = 0; step < STAGES; step++) {
  const progress = step / (STAGES - 1), blur = between(FIRST_BLUR, LAST_BLUR, progress);
  ease(between(FIRST_EASE, LAST_EASE, progress));
  const before = reprice(2, blur, blur), undo = snapshot();
  const after = stage(blur, between(HOT, COLD, progress), (MOVES * orders.length) / STAGES);
  if (after > SETBACK * before) undo();
}
ease(1);
let least = reprice(30, LAST_BLUR, 0.1);
for (const temperature of [4, 3, 2, 1, 0.5]) {
  const undo = snapshot();
  anneal(strain(LAST_BLUR), temperature, 50 * orders.length);
  if (reprice(30, LAST_BLUR, 0.1) > least) undo();
  least = totalCost();
}
console.log(JSON.stringify(plan()));
