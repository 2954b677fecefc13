// A beam search, which ranks a state by its capital and by the prices of the loans and reports that it has left.
// The prices depend on how fast the capital grows, so narrow searches come first, and each corrects that schedule.
// The last searches are wide, and every few steps they price what is left again, for the states that they have by then.

const { STEPS, capital } = require("./moves.js");
const { Beam } = require("./beam.js");
const { Prices } = require("./prices.js");

// A larger beta gives sharper prices, which take more iterations to settle. The width is for each step of a plan.
const ROUNDS = [
  { beta: 100, iterations: 20, width: 2 },
  { beta: 150, iterations: 30, width: 3 },
  { beta: 200, iterations: 40, width: 6 },
  { beta: 220, iterations: 20, width: 250, reprices: true },
  { beta: 300, iterations: 60, width: 250, reprices: true },
];
const REPRICING = { interval: 4, iterations: 3 };
const DAMPING = 0.25;
const GROWTH = 0.08; // of the capital's logarithm in a step, as a first guess
const IDLE = 0.5; // what capital that was left behind is worth, until the end is near
const SMOOTHING = 4; // the steps on each side over which the schedule is averaged
const ALL = 1e15;

/** Return the richest plan that a beam finds. */
function search(prices, width, reprices) {
  const beam = new Beam(width);
  while (beam.step < STEPS && beam.count) {
    if (reprices && beam.step && beam.step % REPRICING.interval === 0) {
      prices.resume(beam.step, beam.census());
      for (let i = 0; i < REPRICING.iterations; i++) prices.iterate(DAMPING);
    }
    const idle = Math.max(IDLE, Math.exp(-GROWTH * (STEPS - 1 - beam.step)));
    beam.advance(prices.outlook(beam.step), idle);
  }
  return beam.plan();
}

/** Return the logarithm of a plan's capital before each step, smoothed. */
function scheduleOf({ steps }) {
  const logs = [capital, ...steps.map(({ wealth }) => wealth)].map(Math.log);
  return Array.from({ length: STEPS }, (_, step) => {
    const middle = Math.min(step, logs.length - 1), radius = Math.min(SMOOTHING, middle, logs.length - 1 - middle);
    return logs.slice(middle - radius, middle + radius + 1).reduce((a, b) => a + b) / (2 * radius + 1);
  });
}

const prices = new Prices();
let schedule = Array.from({ length: STEPS }, (_, step) => Math.log(capital) + GROWTH * step), best = { wealth: 0 };
for (const { beta, iterations, width, reprices } of ROUNDS) {
  prices.expect(schedule, beta);
  for (let i = 0; i < iterations; i++) prices.iterate(DAMPING);
  const found = search(prices.copy(), width * STEPS, reprices);
  if (found.wealth > best.wealth) best = found;
  schedule = scheduleOf(best).map((log, step) => (2 * log + schedule[step]) / 3);
}
const encode = ({ move, i, j }) => (move.isSwap ? [1, move.index, ALL, move.side, 0] : [0, move.index, ALL, i, j]);
console.log(JSON.stringify(best.steps.flatMap(encode)));
