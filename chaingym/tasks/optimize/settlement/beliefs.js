// Belief propagation with reinforcement, for yes-or-no choices that are tied together by sparse, rugged costs.
//
// A factor has a few choices, and a gain for each pattern of them. Local search gets stuck on such problems, since one
// flip ruins two factors. Here each factor tells each of its choices how likely it is, given all that the other factors
// have said. Each choice's own belief is fed back ever more strongly, until all of them agree on one solution.

const { random } = require("./search.js");

const MAX_FIELD = 30;
const PATIENCE = 80; // how many sweeps without a change end a run
const clamp = (field) => Math.max(-MAX_FIELD, Math.min(MAX_FIELD, field));

/** A gain that depends on at most 20 of the choices. */
class Factor {
  /** `gains[pattern]` is the gain if `choices[i]` is made for just those bits i that `pattern` has. */
  constructor(choices, gains) {
    this.choices = choices;
    this.gains = gains;
    this.lowBits = choices.length >> 1;
    this.said = new Float64Array(choices.length); // the log odds that it last gave each choice
  }

  /** Keep only the patterns that are within `window` of the best one. */
  prune(window) {
    const best = this.gains.reduce((a, b) => Math.max(a, b));
    const kept = [...this.gains.keys()].filter((pattern) => this.gains[pattern] > best - window);
    this.patterns = Int32Array.from(kept);
    this.losses = Float64Array.from(kept, (pattern) => best - this.gains[pattern]);
  }

  weigh(temperature) {
    this.weights = this.losses.map((loss) => Math.exp(-loss / temperature));
  }

  gain(made) {
    let pattern = 0;
    for (let bit = 0; bit < this.choices.length; bit++) pattern |= made[this.choices[bit]] << bit;
    return this.gains[pattern];
  }

  /** Update what it says, and `fields` with it. A pattern is split in halves, so that it costs only two look-ups. */
  update(fields, damping) {
    const { choices, said, patterns, weights, lowBits } = this;
    for (let bit = 0; bit < choices.length; bit++) odds[bit] = Math.exp(clamp(fields[choices[bit]] - said[bit]));
    low.start(0, lowBits);
    high.start(lowBits, choices.length - lowBits);
    const mask = (1 << lowBits) - 1;
    const lowOdds = low.odds, highOdds = high.odds, lowSums = low.sums, highSums = high.sums;
    for (let i = 0; i < patterns.length; i++) {
      const lowPart = patterns[i] & mask, highPart = patterns[i] >> lowBits;
      const weight = weights[i] * lowOdds[lowPart] * highOdds[highPart];
      lowSums[lowPart] += weight;
      highSums[highPart] += weight;
    }
    low.finish(0, lowBits);
    high.finish(lowBits, choices.length - lowBits);
    for (let bit = 0; bit < choices.length; bit++) {
      const change = (1 - damping) * (clamp(Math.log(odds[bit])) - said[bit]);
      said[bit] += change;
      fields[choices[bit]] += change;
    }
  }
}

const odds = new Float64Array(20); // of each choice of the factor that is being updated

/** The tables for one half of a pattern's bits. */
class Half {
  odds = new Float64Array(1024);
  sums = new Float64Array(1024);

  start(first, count) {
    const table = this.odds;
    table[0] = 1;
    for (let bit = 0; bit < count; bit++) {
      for (let rest = 0; rest < 1 << bit; rest++) table[rest + (1 << bit)] = table[rest] * odds[first + bit];
    }
    this.sums.fill(0, 0, 1 << count);
  }

  /** Replace each choice's odds by those that the factor and its other choices give it. */
  finish(first, count) {
    const sums = this.sums;
    for (let bit = count - 1; bit >= 0; bit--) {
      let yes = 1e-300, no = 1e-300;
      for (let rest = 0; rest < 1 << bit; rest++) {
        no += sums[rest];
        yes += sums[rest + (1 << bit)];
        sums[rest] += sums[rest + (1 << bit)];
      }
      odds[first + bit] = yes / no / odds[first + bit];
    }
  }
}

const low = new Half(), high = new Half();

const gainOf = (factors, made) => factors.reduce((sum, factor) => sum + factor.gain(made), 0);

/** Raise the feedback from `weak` to `strong`, or until the choices freeze. Return the best that were seen. */
function reinforce(factors, priors, { sweeps, temperature, weak, strong, saturation, damping, noise }) {
  const fields = Float64Array.from(priors), leanings = fields.slice();
  const made = new Uint8Array(priors.length);
  for (const factor of factors) {
    factor.said.fill(0);
    factor.weigh(temperature);
  }
  let best = { gain: -Infinity };
  for (let sweep = 0, frozen = 0; sweep < sweeps && frozen < PATIENCE; sweep++, frozen++) {
    for (const factor of factors) factor.update(fields, damping);
    const strength = weak + ((strong - weak) * sweep) / sweeps;
    for (let choice = 0; choice < fields.length; choice++) {
      const bit = fields[choice] > 0 ? 1 : 0;
      if (bit !== made[choice]) frozen = 0;
      made[choice] = bit;
      const feedback = strength * Math.tanh(fields[choice] / saturation) + noise * (random() - 0.5);
      const change = (priors[choice] + feedback - leanings[choice]) / 2;
      leanings[choice] += change;
      fields[choice] += change;
    }
    const gain = gainOf(factors, made);
    if (gain > best.gain) best = { gain, made: made.slice() };
  }
  return best;
}

module.exports = { Factor, gainOf, reinforce };
