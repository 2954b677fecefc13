// Chooses the options of a region's pairs by beam search, one pair after another.
// A state has its cost so far and each token's imbalance. When a token's last pair is settled, its imbalance is paid
// for, and the share of it that prices can pass on goes to the other tokens.

const { BINS, binOf, foresee } = require("./beliefs.js");
const { addTo } = require("./matrix.js");
const { tokensOf, groupsOf } = require("./regions.js");
const { Shortlist } = require("./shortlist.js");
const { restrict } = require("./strain.js");

const ALIKE_USD = 600; // Of the states whose imbalances agree to about this, only the best is kept.
const GROUP_GIVE = 3000; // allows for what a group's own pairs gain or lose
const NO_COSTS = new Float32Array(BINS);

class Beam {
  /** `members` are in the order in which they are finished. */
  constructor(members, { give, start }, width) {
    this.members = members;
    this.give = give;
    this.size = members.length;
    this.finished = 0;
    this.count = 1;
    this.imbalances = new Float32Array(width * this.size);
    this.spare = new Float32Array(width * this.size);
    this.costs = new Float64Array(width);
    this.spareCosts = new Float64Array(width);
    this.imbalances.set(start);
    this.ahead = members.map(() => null);
    this.shortlist = new Shortlist(width);
    this.slots = new Int32Array(4 << (32 - Math.clz32(width)));
    this.keys = new Int32Array(width);
  }

  /** Return the places of a group's tokens, and the weight of the square of their total imbalance. */
  balanceOf(group) {
    const places = group.map((token) => this.members.indexOf(token));
    let give = places.length > 1 ? GROUP_GIVE : 0;
    for (const i of places) for (const j of places) give += this.give[i][j];
    return { places, weight: 1 / give };
  }

  /** Return a state's total imbalance in some places. */
  total(state, places) {
    let sum = 0;
    for (let i = 0; i < places.length; i++) sum += this.imbalances[state * this.size + places[i]];
    return sum;
  }

  /** Return each state's cost with what is foreseen for the tokens other than a and b, and for some groups' totals. */
  prospects(a, b, balances) {
    const { imbalances, size, count } = this, prospects = this.costs.slice(0, count);
    this.ahead.forEach((costs, i) => {
      if (!costs || i === a || i === b) return;
      for (let state = 0; state < count; state++) prospects[state] += costs[binOf(imbalances[state * size + i])];
    });
    for (const { places, weight } of balances) {
      for (let state = 0; state < count; state++) prospects[state] += weight * this.total(state, places) ** 2;
    }
    return prospects;
  }

  /** Shortlist the states' children for a pair on a cycle. The options are sorted by cost. */
  branch(a, b, { firsts, seconds, costs }, prospects) {
    const { imbalances, size, shortlist } = this, aheadA = this.ahead[a], aheadB = this.ahead[b];
    for (let state = 0; state < this.count; state++) {
      const atA = imbalances[state * size + a], atB = imbalances[state * size + b], base = prospects[state];
      for (let k = 0; k < costs.length && base + costs[k] < shortlist.bar; k++) {
        const score = base + costs[k] + aheadA[binOf(atA + firsts[k])] + aheadB[binOf(atB + seconds[k])];
        if (score < shortlist.bar) shortlist.add(score, state, k);
      }
    }
  }

  /** Shortlist the states' children for a pair that must balance one side. The options are sorted by flow. */
  bridge(a, b, { firsts, seconds, costs }, prospects, { places, weight }) {
    const { imbalances, size, shortlist } = this;
    const aheadA = this.ahead[a] ?? NO_COSTS, aheadB = this.ahead[b] ?? NO_COSTS;
    const flows = places.includes(a) ? firsts : seconds, sign = places.includes(a) ? 1 : -1;
    for (let state = 0; state < this.count; state++) {
      const base = prospects[state];
      if (base >= shortlist.bar) continue;
      const atA = imbalances[state * size + a], atB = imbalances[state * size + b], total = this.total(state, places);
      const reach = Math.sqrt((shortlist.bar - base) / weight);
      let low = 0;
      for (let high = flows.length; low < high; ) {
        const middle = (low + high) >> 1;
        if (sign * (total + flows[middle]) < -reach) low = middle + 1;
        else high = middle;
      }
      for (let k = low; k < flows.length && sign * (total + flows[k]) < reach; k++) {
        const foreseen = aheadA[binOf(atA + firsts[k])] + aheadB[binOf(atB + seconds[k])];
        const score = base + costs[k] + weight * (total + flows[k]) ** 2 + foreseen;
        if (score < shortlist.bar) shortlist.add(score, state, k);
      }
    }
  }

  /** Replace the states by the shortlisted children that are unlike, and return each one's parent and option. */
  advance(a, b, { firsts, seconds, costs }) {
    const { imbalances, spare, spareCosts, size, finished, slots, keys, shortlist } = this;
    const open = this.ahead.flatMap((ahead, i) => (ahead ? [i] : []));
    const parents = new Int32Array(shortlist.count), choices = new Uint16Array(shortlist.count);
    const scores = new Float64Array(shortlist.count), mask = slots.length - 1;
    let count = 0;
    slots.fill(-1);
    for (let child = 0; child < shortlist.count; child++) {
      const parent = shortlist.parents[child], k = shortlist.choices[child], from = parent * size;
      let key = 0;
      for (let at = 0; at < open.length; at++) {
        const i = open[at], imbalance = imbalances[from + i] + (i === a ? firsts[k] : i === b ? seconds[k] : 0);
        key = Math.imul(key ^ (key >>> 15) ^ ((imbalance * (1 / ALIKE_USD) + 1e6) | 0), 0x2c1b3c6d);
      }
      let slot = (key >>> 9) & mask;
      while (slots[slot] >= 0 && keys[slots[slot]] !== key) slot = (slot + 1) & mask;
      if (slots[slot] < 0) slots[slot] = count++;
      else if (scores[slots[slot]] <= shortlist.scores[child]) continue;
      const state = slots[slot];
      keys[state] = key;
      scores[state] = shortlist.scores[child];
      parents[state] = parent;
      choices[state] = k;
    }
    for (let state = 0; state < count; state++) {
      const from = parents[state] * size, to = state * size, k = choices[state];
      for (let i = finished; i < size; i++) spare[to + i] = imbalances[from + i];
      spare[to + a] += firsts[k];
      spare[to + b] += seconds[k];
      spareCosts[state] = this.costs[parents[state]] + costs[k];
    }
    [this.imbalances, this.spare] = [spare, imbalances];
    [this.costs, this.spareCosts] = [spareCosts, this.costs];
    this.count = count;
    return { parents, choices };
  }

  /** Pay for the imbalance of the next token, which has no unsettled pair. */
  finish() {
    const { imbalances, size, costs } = this, place = this.finished++, row = this.give[place];
    for (let state = 0; state < this.count; state++) {
      const at = state * size, imbalance = imbalances[at + place], pull = imbalance / row[place];
      costs[state] += imbalance * pull;
      for (let i = place + 1; i < size; i++) imbalances[at + i] -= pull * row[i];
    }
    for (let i = place + 1; i < size; i++) addTo(this.give[i], -row[i] / row[place], row);
  }

  /** Settle a pair, when the pairs that are `left` come after it. Return how each state was reached. */
  settle(pair, { likely, ahead }, left) {
    const a = this.members.indexOf(pair.first), b = this.members.indexOf(pair.second);
    const unfinished = this.members.slice(this.finished);
    const groups = groupsOf(unfinished, left).sort((x, y) => x.length - y.length);
    const sides = groups.filter((group) => group.includes(pair.first) || group.includes(pair.second));
    const isCut = (group) => sides.length > 1 && sides.includes(group);
    const balanced = [unfinished, ...groups.slice(0, -1).filter((group) => !isCut(group))];
    const prospects = this.prospects(a, b, balanced.map((group) => this.balanceOf(group)));
    const options = sides.length > 1 ? likely : [...likely].sort((x, y) => x.cost - y.cost);
    const column = (name) => new Float64Array(options.map((option) => option[name]));
    const table = { firsts: column("first"), seconds: column("second"), costs: column("cost") };
    [this.ahead[a], this.ahead[b]] = ahead;
    this.shortlist.clear();
    if (sides.length > 1) this.bridge(a, b, table, prospects, this.balanceOf(sides[0]));
    else this.branch(a, b, table, prospects);
    this.shortlist.trim();
    const step = this.advance(a, b, table);
    for (const costs of ahead) if (!costs) this.finish();
    return { options, ...step };
  }
}

/** Return the best options that a beam of this width finds for some pairs, which it settles in their order. */
function search(model, order, width, temperature) {
  const members = tokensOf([...order].reverse()).reverse();
  const local = restrict(model, members, order), sights = foresee(order, members, local, temperature);
  const beam = new Beam(members, local, width), left = new Set(order);
  const steps = order.map((pair, step) => {
    left.delete(pair);
    return beam.settle(pair, sights[step], left);
  });
  const changes = new Map();
  for (let step = order.length - 1, state = 0; step >= 0; step--) {
    const { options, parents, choices } = steps[step];
    if (options[choices[state]] !== order[step].option) changes.set(order[step], options[choices[state]]);
    state = parents[state];
  }
  return changes;
}

module.exports = { search };
