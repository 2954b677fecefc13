// Settles the stages in order, by a beam search over the combinations of each stage's dealers and lots.
//
// A state's cost is the negative logarithm of its chance under the normal approximation, and its bias corrects that.
// A charge for the dealers that it has used keeps their number in bounds.

const { problem } = require("../search.js");
const { position, dot, solveLower } = require("./book.js");
const { STRIDE } = require("./tables.js");

const SIZE = position.length;
const WINDOW = 3; // the standard deviations by which a combination may miss the stage's token
const PRICE = 3; // of each dealer
const LEEWAY = 1.5; // Each stage to come adds this to the divisor of the charge for straying from the forecast.
const FEWEST = 0.9; // dealers that are kept for each stage to come
const BIAS = 0.5; // the weight of the corrections

const excess = new Float64Array(SIZE);

/** Keeps the cheapest of the steps that it is offered. */
class Shortlist {
  constructor(width) {
    this.width = width;
    this.costs = new Float64Array(2 * width);
    this.parents = new Int32Array(2 * width);
    this.rows = new Int32Array(2 * width);
    this.count = 0;
    this.cutoff = Infinity;
  }

  add(cost, parent, row) {
    this.costs[this.count] = cost;
    this.parents[this.count] = parent;
    this.rows[this.count] = row;
    if (++this.count === this.costs.length) this.trim();
  }

  trim() {
    const { costs, parents, rows, count, width } = this;
    if (count <= width) return;
    this.cutoff = costs.slice(0, count).sort()[width - 1];
    this.count = 0;
    for (let i = 0; i < count && this.count < width; i++) {
      if (costs[i] > this.cutoff) continue;
      costs[this.count] = costs[i];
      parents[this.count] = parents[i];
      rows[this.count++] = rows[i];
    }
  }
}

/** Return the index of the first of the sorted keys that is at least `key`. */
function firstAbove(keys, key) {
  let low = 0;
  for (let high = keys.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (keys[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Offer the shortlist each combination that about settles the stage's token in a state. */
function expand(table, state, parent, charges, shortlist) {
  const { probes, picks, keys, costs, uses, means, meanPulls, posterior } = table;
  const pulls = means.slice(), surprises = means.slice();
  for (let i = 0; i < SIZE; i++) excess[i] = state.leftovers[i] - table.later[i];
  let base = state.cost + state.bias;
  for (let i = 0; i < probes.length; i++) {
    pulls[i] = dot(probes[i], excess);
    surprises[i] = pulls[i] - meanPulls[i];
    base += means[i] * (pulls[i] - meanPulls[i] / 2);
  }
  const whitened = solveLower(posterior, surprises), key = dot(table.gauge, excess);
  base += dot(whitened, whitened) / 2;
  const end = Math.min(keys.length, firstAbove(keys, key + WINDOW) + 2);
  for (let row = Math.max(0, firstAbove(keys, key - WINDOW) - 2); row < end; row++) {
    let cost = base + costs[row] + charges[state.used + uses[row]];
    for (let a = STRIDE * row, last = a + 2 * uses[row]; a < last; a += 2) cost -= pulls[picks[a]] * picks[a + 1];
    if (cost < shortlist.cutoff) shortlist.add(cost, parent, row);
  }
}

/** Return about `width` ways to settle the stages, the likeliest first. A `trail` links each one's sales. */
function settleStages(tables, width) {
  const buffers = [0, 1].map(() => new Float64Array(width * SIZE));
  let states = [{ leftovers: position, cost: 0, bias: 0, used: 0, trail: null }];
  tables.forEach((table, stage) => {
    const left = tables.length - 1 - stage, limit = tables.at(-1).allowed - Math.floor(FEWEST * left);
    const charges = Float64Array.from({ length: problem.max_dealers + STRIDE }, (_, used) =>
      used > limit ? Infinity : PRICE * used + (used - table.allowed) ** 2 / (1 + LEEWAY * left),
    );
    const shortlist = new Shortlist(width), buffer = buffers[stage % 2];
    states.forEach((state, parent) => expand(table, state, parent, charges, shortlist));
    shortlist.trim();
    const order = Uint32Array.from({ length: shortlist.count }, (_, i) => i);
    order.sort((a, b) => shortlist.costs[a] - shortlist.costs[b]);
    states = Array.from(order, (i, rank) => {
      const parent = states[shortlist.parents[i]], row = shortlist.rows[i];
      const leftovers = buffer.subarray(rank * SIZE, (rank + 1) * SIZE), used = parent.used + table.uses[row];
      leftovers.set(parent.leftovers);
      let trail = parent.trail;
      for (let a = STRIDE * row, last = a + 2 * table.uses[row]; a < last; a += 2) {
        const dealer = table.own[table.picks[a]], lots = table.picks[a + 1];
        for (const token of dealer.tokens) leftovers[token] -= lots * dealer.lot[token];
        trail = { dealer, lots, before: trail };
      }
      let bias = 0;
      for (let token = 1; token < SIZE; token++) bias += table.skews[token].at(leftovers[token]);
      return { leftovers, cost: shortlist.costs[i] - charges[used] - parent.bias, bias: BIAS * bias, used, trail };
    });
  });
  return states.sort((a, b) => a.cost + a.bias - b.cost - b.bias);
}

module.exports = { settleStages };
