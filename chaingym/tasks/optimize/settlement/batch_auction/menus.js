// A pair's menu tells at once which of its options best gives any flow, which is what it leaves of its first token.

const BINS = 4096;
const BIN_USD = 100;
const LEADS = 48; // how many of the cheapest options may lead a move
const STRICTNESS = 1; // the weight of a missed flow, as a share of the pair's stiffness

/** Return the bin of a flow that is measured from a menu's centre. */
function binOf(flow) {
  const bin = (flow * (1 / BIN_USD) + BINS / 2) | 0;
  return bin < 0 ? 0 : bin < BINS ? bin : BINS - 1;
}

/** Return the options that are best for some flow, if a miss of x costs `weight` x ** 2, and where each gives way. */
function envelope(sorted, weight) {
  const hull = [], bounds = [];
  const tie = (a, b) => (a.first + b.first) / 2 + (b.cost - a.cost) / (2 * weight * (b.first - a.first));
  for (const option of sorted) {
    while (bounds.length > 0 && tie(hull.at(-1), option) <= bounds.at(-1)) {
      hull.pop();
      bounds.pop();
    }
    if (hull.length > 0) bounds.push(tie(hull.at(-1), option));
    hull.push(option);
  }
  return { hull, bounds };
}

/** Return the menu of options that are sorted by flow. It has each bin's best option, and its cost with the miss. */
function menuOf(sorted, stiffness) {
  const weight = STRICTNESS * stiffness;
  const { hull, bounds } = envelope(sorted, weight);
  const leads = [...hull].sort((a, b) => a.cost - b.cost).slice(0, LEADS);
  const centre = leads[0].first;
  const options = new Array(BINS), costs = new Float32Array(BINS);
  for (let bin = 0, at = 0; bin < BINS; bin++) {
    const flow = centre + (bin + 0.5 - BINS / 2) * BIN_USD;
    while (at < bounds.length && bounds[at] < flow) at++;
    const miss = hull[at].first - flow;
    options[bin] = hull[at];
    costs[bin] = hull[at].cost + weight * miss * miss;
  }
  costs[0] = costs[BINS - 1] = Infinity;
  const leadFlows = Float64Array.from(leads, (option) => option.first);
  const leadCosts = Float64Array.from(leads, (option) => option.cost);
  return { stiffness, centre, options, costs, leads, leadFlows, leadCosts };
}

module.exports = { LEADS, menuOf, binOf };
