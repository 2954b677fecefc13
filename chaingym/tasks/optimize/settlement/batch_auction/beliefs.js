// Foresees, by belief propagation, how dear it is for a token's unsettled pairs to cancel each imbalance.
// An outlook has a weight for each bin of imbalance, which is about exp(-cost / temperature).

const BINS = 1024;
const BIN_USD = 400;
const ROUNDS = 2;
const FAINT = 1e-4; // Weights below this share of the greatest are left out of sums.
const FLOOR = 1e-5; // No imbalance is thought less likely than this.
const UNLIKELY = 1e-5; // Options whose belief is below this share of the greatest are not tried.

/** Return the bin of an imbalance. */
function binOf(imbalance) {
  const bin = (imbalance * (1 / BIN_USD) + (BINS / 2 + 0.5)) | 0;
  return bin < 0 ? 0 : bin < BINS ? bin : BINS - 1;
}

/** Scale weights so that the greatest is 1, and return them. */
function normalised(weights) {
  let greatest = 1e-300;
  for (let i = 0; i < weights.length; i++) if (weights[i] > greatest) greatest = weights[i];
  for (let i = 0; i < weights.length; i++) weights[i] /= greatest;
  return weights;
}

/** Return the outlook of a token that has no unsettled pair. */
function settled(give, temperature) {
  const spread = temperature * give + BIN_USD ** 2 / 2, outlook = new Float64Array(BINS);
  const reach = Math.min(BINS / 2 - 1, Math.ceil((3 * Math.sqrt(spread)) / BIN_USD));
  for (let bin = -reach; bin <= reach; bin++) outlook[BINS / 2 + bin] = Math.exp(-((bin * BIN_USD) ** 2) / spread);
  return outlook;
}

/** Return an outlook with one more unsettled pair, which is given by its end at the token. */
function widened(outlook, { flows, priors, far }) {
  const binned = new Float64Array(BINS), wider = new Float64Array(3 * BINS), shifts = [], weights = [];
  for (let k = 0; k < flows.length; k++) binned[binOf(flows[k])] += priors[k] * far.support[k];
  normalised(binned);
  for (let bin = 1; bin < BINS - 1; bin++) {
    if (binned[bin] < FAINT) continue;
    shifts.push(BINS + BINS / 2 - bin);
    weights.push(binned[bin]);
  }
  for (let bin = 0; bin < BINS; bin++) {
    const weight = outlook[bin];
    if (weight > FAINT) for (let k = 0; k < shifts.length; k++) wider[bin + shifts[k]] += weight * weights[k];
  }
  return normalised(wider.subarray(BINS, 2 * BINS));
}

/** Tell each of a token's ends how well the others can cancel each of its options. */
function inform(ends, outlook, imbalance) {
  if (ends.length === 1) {
    const { flows, support } = ends[0];
    for (let k = 0; k < flows.length; k++) support[k] = outlook[binOf(imbalance + flows[k])] + FLOOR;
    return;
  }
  const some = ends.slice(0, ends.length >> 1), others = ends.slice(ends.length >> 1);
  inform(some, others.reduce(widened, outlook), imbalance);
  inform(others, some.reduce(widened, outlook), imbalance);
}

/** Return a pair's two ends. Each has what the options leave of its token, and that token's `support` for them. */
function endsOf({ options }, temperature) {
  const priors = options.map((option) => Math.exp(-option.cost / temperature));
  const endOf = (flows) => ({ flows, priors, support: new Float64Array(flows.length).fill(1), far: null, costs: null });
  const first = endOf(options.map((option) => option.first)), second = endOf(options.map((option) => option.second));
  first.far = second;
  second.far = first;
  return [first, second];
}

/** Return the cost of each bin of an outlook. */
function costsOf(outlook, temperature) {
  const costs = new Float32Array(BINS);
  for (let bin = 0; bin < BINS; bin++) costs[bin] = -temperature * Math.log(outlook[bin] + FLOOR);
  return costs;
}

/**
 * Return, for each pair in its order, the options that are `likely`, and the `ahead` costs of its two tokens'
 * imbalances once it is settled. A token that has no later pair has null.
 */
function foresee(order, members, { give, start }, temperature) {
  const ends = order.map((pair) => endsOf(pair, temperature)), own = members.map(() => []);
  order.forEach((pair, step) => {
    own[members.indexOf(pair.first)].push(ends[step][0]);
    own[members.indexOf(pair.second)].push(ends[step][1]);
  });
  const outlooks = members.map((_, i) => settled(give[i][i], temperature));
  for (let round = 0; round < ROUNDS; round++) {
    for (let i = members.length - 1; i >= 0; i--) inform(own[i], outlooks[i], start[i]);
  }
  own.forEach((list, i) => {
    for (let at = list.length - 2, outlook = outlooks[i]; at >= 0; at--) {
      outlook = widened(outlook, list[at + 1]);
      list[at].costs = costsOf(outlook, temperature);
    }
  });
  return ends.map(([first, second], step) => {
    const pair = order[step];
    const beliefs = normalised(first.support.map((support, k) => support * second.support[k] * first.priors[k]));
    const likely = pair.options.filter((option, k) => beliefs[k] > UNLIKELY || option === pair.option);
    return { likely, ahead: [first.costs, second.costs] };
  });
}

module.exports = { BINS, binOf, foresee };
