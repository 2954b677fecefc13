// A beam search over the steps, which ranks a state by its capital and by the prices of what it has left.

const { random } = require("../search.js");
const { STEPS, TOKENS, REPORTS, RESOURCES, capital, moves, quotes, swapped } = require("./moves.js");
const { Prices } = require("./prices.js");

const S = { beta: 150, rounds: 6, iterations: 20, rate: 0.15, width: 1000, salvage: 0.3, idle: 0.3, ...JSON.parse(process.env.S ?? "{}") };
const keys = Int32Array.from({ length: TOKENS * REPORTS + RESOURCES + TOKENS }, () => random() * 2 ** 31);

function optionsAt(prices, step) {
  const { beta } = prices, later = new Float64Array(RESOURCES);
  for (let t = step + 1; t < STEPS; t++) for (let r = 0; r < RESOURCES; r++) later[r] += prices.demand[t][r];
  const costs = later.map((odds) => Math.log1p(odds) / beta);
  const future = prices.future[step].map((weight) => Math.log(weight) / beta);
  const next = prices.future[step + 1], departure = prices.fromDeparture[step + 1], onward = new Float64Array(future.length);
  for (let token = 0; token < TOKENS; token++) {
    for (let cell = (token + 1) * REPORTS - 1, sum = 0; cell >= token * REPORTS; cell--) {
      sum += departure[cell] * next[cell];
      onward[cell] = Math.log(sum) / beta;
    }
  }
  return { costs, future, after: next.map((weight) => Math.log(weight) / beta), onward };
}

const outgoing = quotes.map((_, token) => moves.filter((move) => move.from === token));

function search(prices, width) {
  const start = { token: 0, balances: new Float64Array(TOKENS), posted: new Int8Array(TOKENS), used: new Int32Array((RESOURCES >> 5) + 1), wealth: capital, spent: [] };
  start.balances[0] = capital;
  let beam = [start], best = start;
  for (let step = 0; step < STEPS && beam.length; step++) {
    const { costs, after, onward } = optionsAt(prices, step), idle = Math.max(S.idle, Math.exp(-0.06 * (STEPS - 1 - step)));
    let children = [], cutoff = -Infinity;
    const trim = () => {
      const seen = new Set();
      children = children.sort((a, b) => b.rank - a.rank).filter(({ key }) => !seen.has(key) && seen.add(key)).slice(0, width);
      if (children.length === width) cutoff = children.at(-1).rank;
    };
    for (const state of beam) {
      const { token, balances, posted, used, wealth } = state, held = balances[token];
      let base = 0, key = 0;
      for (let t = 0; t < TOKENS; t++) if (t !== token) (base += after[t * REPORTS + posted[t]]), (key ^= keys[t * REPORTS + posted[t]]);
      for (let s = state; s.move; s = s.parent) base -= costs[s.move.resource];
      for (const move of outgoing[token]) {
        if ((used[move.resource >> 5] >>> (move.resource & 31)) & 1 || move.mostPaid < 0.5 * held) continue;
        const { to } = move, rest = base - costs[move.resource] - after[to * REPORTS + posted[to]];
        const offer = (i, j, paid, gained) => {
          const main = balances[to] + gained, total = wealth - paid + gained;
          const rank = rest + after[token * REPORTS + i] + onward[to * REPORTS + j] + Math.log(main + idle * (total - main));
          if (rank <= cutoff) return;
          const childKey = key ^ keys[to * REPORTS + posted[to]] ^ keys[to * REPORTS + j] ^ keys[token * REPORTS + i] ^ keys[TOKENS * REPORTS + to];
          children.push({ rank, key: childKey, parent: state, move, i, j, paid, gained });
        };
        if (move.isSwap) { offer(posted[token], posted[to], held, swapped(move, held)); continue; }
        for (let i = posted[token], high = 0; i < REPORTS; i++) {
          if (quotes[token][i] <= high) continue;
          high = quotes[token][i];
          for (let j = posted[to], low = high / move.trigger; j < REPORTS; j++) {
            if (quotes[to][j] >= low) continue;
            low = quotes[to][j];
            const rate = (move.rate * high) / low, paid = Math.min(held, move.mostPaid, move.mostGained / rate);
            offer(i, j, paid, paid * rate);
          }
        }
      }
      if (children.length > 3 * width) trim();
    }
    trim();
    const parents = beam;
    beam = children.map(({ parent, move, i, j, paid, gained }) => {
      const balances = parent.balances.slice(), posted = parent.posted.slice(), used = parent.used.slice();
      balances[move.from] -= paid;
      balances[move.to] += gained;
      posted[move.from] = i;
      posted[move.to] = j;
      used[move.resource >> 5] |= 1 << (move.resource & 31);
      return { token: move.to, balances, posted, used, wealth: parent.wealth - paid + gained, parent, move, i, j };
    });
    for (const parent of parents) parent.balances = parent.posted = parent.used = null;
    for (const state of beam) if (state.wealth > best.wealth) best = state;
  }
  const path = [];
  for (let state = best; state.move; state = state.parent) path.unshift(state);
  return path;
}

const prices = new Prices();
let schedule = Array.from({ length: STEPS }, (_, step) => Math.log(capital) + 0.07 * step), best = [];
for (let round = 0; round < S.rounds; round++) {
  for (let i = 0; i < S.iterations; i++) {
    if (i % 10 === 0) prices.expect(schedule, S.beta * Math.min(1, (round * S.iterations + i + 10) / (3 * S.iterations)), S.salvage);
    prices.iterate(S.rate);
  }
  const path = search(prices, S.width);
  if (!best.length || path.at(-1).wealth > best.at(-1).wealth) best = path;
  schedule = schedule.map((old, step) => (old + (step <= best.length ? Math.log(best[step - 1]?.wealth ?? capital) : old)) / 2);
}
const ALL = 1e15;
console.log(JSON.stringify(best.flatMap(({ move, i, j }) => (move.isSwap ? [1, move.index, ALL, move.side, 0] : [0, move.index, ALL, i, j]))));
