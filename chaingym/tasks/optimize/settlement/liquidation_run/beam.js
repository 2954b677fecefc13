// A beam of plans that all have the same number of steps. Each step spends the token that the one before it gained.
// States live in flat arrays, with a row for each, since width matters much.

const { random } = require("../search.js");
const { STEPS, TOKENS, REPORTS, RESOURCES, capital, moves, quotes, swapped } = require("./moves.js");

const SMALLEST_LOAN = 0.5; // that is worth trying, as a share of the balance
const VARIETIES = 8; // how many states may have used the same resources, and differ only in their reports

const outgoing = quotes.map((_, token) => moves.filter((move) => move.from === token));
const keys = (length) => Int32Array.from({ length }, () => random() * 2 ** 30);
const reportKeys = keys(TOKENS * REPORTS), resourceKeys = keys(RESOURCES), tokenKeys = keys(TOKENS);

/** The best extensions of a beam's states. Of those with the same key, only one is kept. */
class Children {
  byKey = new Map();
  cutoff = -Infinity;

  constructor(width) {
    this.width = width;
  }

  add(key, child) {
    if (this.byKey.get(key)?.rank >= child.rank) return;
    this.byKey.set(key, child);
    if (this.byKey.size > 2 * this.width) this.trim();
  }

  trim() {
    if (this.byKey.size <= this.width) return;
    const ranks = new Float64Array(this.byKey.size);
    let count = 0;
    this.byKey.forEach((child) => (ranks[count++] = child.rank));
    this.cutoff = ranks.sort()[count - this.width - 1];
    this.byKey.forEach((child, key) => child.rank <= this.cutoff && this.byKey.delete(key));
  }
}

/** The states after `step` steps, best first. */
class Beam {
  step = 0;
  /** Each state's last step, which links to those before it. */
  ends = [{ move: null, token: 0, wealth: capital, rank: 0, route: 0 }];

  constructor(width) {
    const rows = () => ({
      balances: new Float64Array(width * TOKENS),
      posted: new Int8Array(width * TOKENS),
      used: new Int16Array(width * STEPS), // the resource of each step
    });
    this.width = width;
    this.rows = rows();
    this.spare = rows();
    this.rows.balances[0] = capital;
  }

  /** Extend the states by a step, and keep those that rank best by the `outlook` of prices.js. */
  advance(outlook, idle) {
    const children = new Children(this.width), lastUser = new Int32Array(RESOURCES).fill(-1);
    for (let state = 0; state < this.ends.length; state++) this.expand(state, outlook, idle, lastUser, children);
    children.trim();
    const { rows, spare, step } = this;
    this.ends = [...children.byKey.values()].sort((a, b) => b.rank - a.rank);
    this.ends.forEach(({ state, move, i, j, paid, gained }, child) => {
      const row = child * TOKENS;
      for (let token = 0; token < TOKENS; token++) {
        spare.balances[row + token] = rows.balances[state * TOKENS + token];
        spare.posted[row + token] = rows.posted[state * TOKENS + token];
      }
      for (let t = 0; t < step; t++) spare.used[child * STEPS + t] = rows.used[state * STEPS + t];
      spare.used[child * STEPS + step] = move.resource;
      spare.balances[row + move.from] -= paid;
      spare.balances[row + move.to] += gained;
      spare.posted[row + move.from] = i;
      spare.posted[row + move.to] = j;
    });
    [this.rows, this.spare] = [spare, rows];
    this.step++;
  }

  /** Offer a state's extensions. What is left behind in other tokens counts for the share `idle` of its value. */
  expand(state, { costs, resting, onward, bestExit, bestEntry }, idle, lastUser, children) {
    const { balances, posted, used } = this.rows, parent = this.ends[state], { token, wealth } = parent;
    const row = state * TOKENS, held = balances[row + token], first = token * REPORTS;
    let base = 0, baseKey = 0;
    for (let other = 0; other < TOKENS; other++) {
      if (other === token) continue;
      base += resting[other * REPORTS + posted[row + other]];
      baseKey += reportKeys[other * REPORTS + posted[row + other]];
    }
    for (let t = 0; t < this.step; t++) {
      base -= costs[used[state * STEPS + t]];
      lastUser[used[state * STEPS + t]] = state;
    }
    const offer = (move, rest, i, j, paid, gained) => {
      const { to } = move, main = balances[row + to] + gained, total = wealth - paid + gained;
      const rank = rest + resting[first + i] + onward[to * REPORTS + j] + Math.log(main + idle * (total - main));
      if (!(rank > children.cutoff)) return;
      const route = parent.route ^ resourceKeys[move.resource];
      const variety = (baseKey + reportKeys[first + i] + reportKeys[to * REPORTS + j]) % VARIETIES;
      const child = { rank, state, parent, move, token: to, i, j, paid, gained, wealth: total, route };
      children.add(route ^ tokenKeys[to] ^ variety, child);
    };
    const working = held + idle * (wealth - held), hope = Math.log(working) + bestExit[first + posted[row + token]];
    for (const move of outgoing[token]) {
      if (move.mostPaid < SMALLEST_LOAN * held || lastUser[move.resource] === state) continue;
      const { to } = move, cell = to * REPORTS + posted[row + to], rest = base - costs[move.resource] - resting[cell];
      if (move.isSwap) {
        offer(move, rest, posted[row + token], posted[row + to], held, swapped(move, held));
        continue;
      }
      if (rest + hope + move.logRate + bestEntry[cell] + balances[row + to] / working <= children.cutoff) continue;
      // A later report is worth posting only if its quote is better than those that it passes.
      for (let i = posted[row + token], high = 0; i < REPORTS; i++) {
        if (quotes[token][i] <= high) continue;
        high = quotes[token][i];
        for (let j = posted[row + to], low = high / move.trigger; j < REPORTS; j++) {
          if (quotes[to][j] >= low) continue;
          low = quotes[to][j];
          const rate = (move.rate * high) / low, paid = Math.min(held, move.mostPaid, move.mostGained / rate);
          offer(move, rest, i, j, paid, paid * rate);
        }
      }
    }
  }
}

module.exports = { Beam };
