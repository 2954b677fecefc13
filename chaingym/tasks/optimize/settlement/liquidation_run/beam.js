// A beam of plans that all have the same number of steps. Each step spends the token that the one before it gained.
// States live in flat arrays, with a row for each, since width matters much. A choice packs a move and its two reports.

const { random } = require("../search.js");
const { Children } = require("./children.js");
const { STEPS, TOKENS, REPORTS, RESOURCES, capital, moves, quotes, swapped } = require("./moves.js");

const SMALLEST_LOAN = 0.6; // that is worth trying, as a share of the best state's wealth
const VARIETIES = 2; // how many states may differ only in their reports. It is a power of 2.

const column = (Type, name) => Type.from(moves, (move) => move[name]);
const [sources, targets, resources] = ["from", "to", "resource"].map((name) => column(Int32Array, name));
const [rates, triggers, debts, collaterals] = ["rate", "trigger", "mostPaid", "mostGained"].map((name) =>
  column(Float64Array, name),
);
const flatQuotes = Float64Array.from(quotes.flat()), logQuotes = flatQuotes.map(Math.log);
const keys = (length) => Int32Array.from({ length }, () => random() * 2 ** 32);
const reportKeys = keys(TOKENS * REPORTS), resourceKeys = keys(RESOURCES), tokenKeys = keys(TOKENS);
const bounds = new Float32Array(REPORTS * moves.length * REPORTS);

const pack = (index, i, j) => (index * REPORTS + i) * REPORTS + j;

function unpack(choice) {
  const pair = choice % REPORTS ** 2;
  return { move: moves[(choice - pair) / REPORTS ** 2], i: Math.floor(pair / REPORTS), j: pair % REPORTS };
}

/** Tabulate the most that a move adds to a rank, by the two reports that are posted, if it takes all the capital. */
function bound(index, { costs, resting, onward }) {
  const { from, to, resource, logRate, trigger, isSwap } = moves[index], best = new Float64Array(REPORTS).fill(-1e9);
  for (let i = REPORTS - 1; i >= 0; i--) {
    const paid = from * REPORTS + i, row = (i * moves.length + index) * REPORTS;
    for (let j = REPORTS - 1, later = -1e9; j >= 0; j--) {
      const gained = to * REPORTS + j, plain = logRate - costs[resource] + resting[paid] + onward[gained];
      if (flatQuotes[paid] > trigger * flatQuotes[gained]) {
        later = Math.max(later, plain + logQuotes[paid] - logQuotes[gained]);
      }
      best[j] = isSwap ? plain : Math.max(best[j], later);
      bounds[row + j] = best[j] - resting[gained];
    }
  }
}

/** The states after `step` steps. The rows of even and odd steps take turns in the two halves of each array. */
class Beam {
  step = 0;
  count = 1;
  /** For each step, each state's parent and choice. */
  history = [];
  /** The richest state so far. */
  best = { wealth: capital, step: 0, state: 0 };

  constructor(width) {
    this.width = width;
    this.children = new Children(width);
    this.balances = new Float32Array(2 * width * TOKENS);
    this.posted = new Int8Array(2 * width * TOKENS);
    this.used = new Int16Array(2 * width * STEPS); // the resource of each step
    this.tokens = new Int8Array(2 * width);
    this.wealths = new Float64Array(2 * width);
    this.routes = new Int32Array(2 * width);
    this.lastUser = new Int32Array(RESOURCES);
    this.balances[0] = this.wealths[0] = capital;
  }

  /** Extend the states by a step, and keep those that rank best by the `outlook` of prices.js. */
  advance(outlook, idle) {
    const { children, width, step } = this, outgoing = quotes.map(() => []);
    moves.forEach(({ from, mostPaid }, index) => {
      if (mostPaid < SMALLEST_LOAN * this.best.wealth) return;
      bound(index, outlook);
      outgoing[from].push(index);
    });
    const lists = outgoing.map((list) => Int32Array.from(list)), from = (step % 2) * width, to = width - from;
    children.clear();
    this.lastUser.fill(-1);
    for (let state = from; state < from + this.count; state++) {
      this.expand(state, lists[this.tokens[state]], outlook, idle);
    }
    children.trim();
    this.count = children.count;
    for (let child = 0; child < this.count; child++) {
      this.take(children.parents[child], children.choices[child], to + child);
    }
    this.history.push([children.parents, children.choices].map((values) => values.slice(0, this.count)));
    this.step++;
  }

  /** Write the state that a choice leads to. */
  take(parent, choice, state) {
    const { balances, posted, used, step } = this, row = state * TOKENS;
    const j = choice % REPORTS, i = ((choice / REPORTS) | 0) % REPORTS, index = (choice / REPORTS / REPORTS) | 0;
    const from = sources[index], to = targets[index];
    balances.copyWithin(row, parent * TOKENS, (parent + 1) * TOKENS);
    posted.copyWithin(row, parent * TOKENS, (parent + 1) * TOKENS);
    used.copyWithin(state * STEPS, parent * STEPS, parent * STEPS + step);
    let paid = balances[row + from], gained;
    if (triggers[index] === 0) gained = swapped(moves[index], paid);
    else {
      const rate = (rates[index] * flatQuotes[from * REPORTS + i]) / flatQuotes[to * REPORTS + j];
      paid = Math.min(paid, debts[index], collaterals[index] / rate);
      gained = paid * rate;
    }
    balances[row + from] -= paid;
    balances[row + to] += gained;
    posted[row + from] = i;
    posted[row + to] = j;
    used[state * STEPS + step] = resources[index];
    this.tokens[state] = to;
    this.routes[state] = this.routes[parent] ^ resourceKeys[resources[index]];
    const wealth = (this.wealths[state] = this.wealths[parent] - paid + gained);
    if (wealth > this.best.wealth) this.best = { wealth, step: step + 1, state };
  }

  /** Offer a state's extensions. What is left behind in other tokens counts for the share `idle` of its value. */
  expand(state, outgoing, { costs, resting, onward }, idle) {
    const { balances, posted, used, lastUser, children, step } = this, token = this.tokens[state];
    const row = state * TOKENS, held = balances[row + token], first = token * REPORTS, start = posted[row + token];
    let base = -resting[first + start], baseKey = reportKeys[first + start];
    for (let other = 0; other < TOKENS; other++) {
      const cell = other * REPORTS + posted[row + other];
      base += resting[cell];
      baseKey ^= reportKeys[cell];
    }
    for (let t = state * STEPS; t < state * STEPS + step; t++) {
      base -= costs[used[t]];
      lastUser[used[t]] = state;
    }
    const wealth = this.wealths[state], working = held + idle * (wealth - held), hope = base + Math.log(working);
    const regained = (1 - idle) / working;
    for (let k = 0; k < outgoing.length; k++) {
      const index = outgoing[k], to = targets[index], since = posted[row + to], waiting = balances[row + to];
      const most = hope + bounds[(start * moves.length + index) * REPORTS + since] + waiting * regained;
      if (most <= children.cutoff || lastUser[resources[index]] === state) continue;
      const cells = to * REPORTS, rest = base - costs[resources[index]] - resting[cells + since];
      const isSwap = triggers[index] === 0, reports = baseKey ^ reportKeys[cells + since];
      const route = this.routes[state] ^ resourceKeys[resources[index]] ^ tokenKeys[to];
      const need = hope - base + rest + moves[index].logRate + waiting * regained;
      // A later report is worth posting only if its quote is better than those that it passes.
      for (let i = start, high = 0; i < (isSwap ? start + 1 : REPORTS); i++) {
        if (flatQuotes[first + i] <= high) continue;
        high = flatQuotes[first + i];
        for (let j = since, low = high / triggers[index]; j < (isSwap ? since + 1 : REPORTS); j++) {
          if (flatQuotes[cells + j] >= low) continue;
          low = flatQuotes[cells + j];
          const future = resting[first + i] + onward[cells + j];
          if (!isSwap && need + future + logQuotes[first + i] - logQuotes[cells + j] <= children.cutoff) continue;
          const rate = (rates[index] * high) / low;
          const paid = isSwap ? held : Math.min(held, debts[index], collaterals[index] / rate);
          const gained = isSwap ? swapped(moves[index], held) : paid * rate, main = waiting + gained;
          const rank = rest + future + Math.log(main + idle * (wealth - paid + gained - main));
          if (!(rank > children.cutoff)) continue;
          const variety = (reports ^ reportKeys[first + i] ^ reportKeys[cells + j]) & (VARIETIES - 1);
          children.add(route ^ variety, rank, state, pack(index, i, j));
        }
      }
    }
  }

  /** Return the shares of the states that are in each cell, have posted each report and have used each resource. */
  census() {
    const [arrivals, posted] = [0, 1].map(() => new Float64Array(TOKENS * REPORTS)), used = new Float64Array(RESOURCES);
    const from = (this.step % 2) * this.width, share = 1 / this.count;
    for (let state = from; state < from + this.count; state++) {
      for (let token = 0; token < TOKENS; token++) {
        const cell = token * REPORTS + this.posted[state * TOKENS + token];
        posted[cell] += share;
        if (token === this.tokens[state]) arrivals[cell] += share;
      }
      for (let t = 0; t < this.step; t++) used[this.used[state * STEPS + t]] += share;
    }
    return { arrivals, posted, used };
  }

  /** Return the richest plan's steps, each with the wealth after it, and the wealth at its end. */
  plan() {
    const choices = [];
    for (let { step, state } = this.best; step > 0; step--) {
      const [parents, own] = this.history[step - 1];
      choices.unshift(own[state % this.width]);
      state = parents[state % this.width];
    }
    const replay = new Beam(1), steps = [];
    for (const choice of choices) {
      replay.take(0, choice, 0);
      replay.step++;
      steps.push({ ...unpack(choice), wealth: replay.wealths[0] });
    }
    return { steps, wealth: this.best.wealth };
  }
}

module.exports = { Beam };
