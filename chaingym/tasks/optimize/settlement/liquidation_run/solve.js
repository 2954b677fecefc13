// A beam search. A state is ranked by its wealth, and by what each of its balances promises to earn in the next steps.

const { problem, random } = require("../search.js");

const settings = { width: 3000, discount: 0.85, slack: 0.1, promise: 1, focus: 0.3, least: 0.3, horizon: 8 };

const { max_liquidations: steps, tokens } = problem;
const dollars = (token, amount) => (amount * tokens[token].price_cents) / 1e8;
const loans = problem.loans.map(({ debt_token: from, debt, collateral_token: to, seized }, id) => {
  const profit = dollars(to, seized) - dollars(from, debt);
  return { id, from, debt, to, seized, profit, key: Math.floor(random() * 2 ** 30) };
});
const byToken = tokens.map((_, token) => loans.filter((loan) => loan.from === token).sort((a, b) => a.debt - b.debt));
const debts = byToken.map((own) => Float64Array.from(own, (loan) => loan.debt));

/** Return how many of a token's loans a balance could repay. */
function affordable(token, balance) {
  const sorted = debts[token];
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= balance) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `promises[n][token][count]` is the discounted profit of the best chain of n loans from the token's `count` smallest. */
const promises = [byToken.map((own) => new Float64Array(own.length + 1))];
for (let length = 1; length <= settings.horizon; length++) {
  const later = promises.at(-1);
  promises.push(byToken.map((own) => {
    const best = new Float64Array(own.length + 1);
    own.forEach(({ to, seized, profit }, rank) => {
      const onward = later[to][affordable(to, seized * (1 + settings.slack))];
      best[rank + 1] = Math.max(best[rank], profit + settings.discount * onward);
    });
    return best;
  }));
}

function isUsed(state, id) {
  return (state.used[id >> 5] >>> (id & 31)) & 1;
}

function expand(beam, left) {
  const table = promises[Math.min(left, promises.length - 1)];
  const weight = Math.min(1, left / settings.horizon);
  const children = [], seen = new Set();
  let cutoff = -Infinity;
  const trim = () => {
    children.sort((a, b) => b.rank - a.rank);
    if (children.length >= settings.width) {
      children.length = settings.width;
      cutoff = children.at(-1).rank;
    }
  };
  const scale = beam[0].wealth;
  const prospect = (token, balance) => {
    const share = dollars(token, balance) / scale;
    const chain = table[token][affordable(token, balance)];
    return settings.promise * chain * (share + settings.base) + weight * settings.focus * share * share * scale;
  };
  const own = new Float64Array(tokens.length);
  for (const state of beam) {
    const { balances } = state;
    let rank = state.wealth;
    for (let token = 0; token < own.length; token++) rank += own[token] = prospect(token, balances[token]);
    for (let token = 0; token < own.length; token++) {
      if (dollars(token, balances[token]) < settings.least * 0.2 * state.wealth) continue;
      for (let index = affordable(token, balances[token]) - 1, tried = 0; index >= 0; index--) {
        const loan = byToken[token][index];
        if (tried > 1 && loan.debt < settings.least * balances[token]) break;
        if (isUsed(state, loan.id)) continue;
        tried++;
        const paid = prospect(token, balances[token] - loan.debt) - own[token];
        const gained = prospect(loan.to, balances[loan.to] + loan.seized) - own[loan.to];
        const childRank = rank + loan.profit + paid + gained, key = state.key ^ loan.key;
        if (childRank <= cutoff || seen.has(key)) continue;
        seen.add(key);
        if (children.push({ state, loan, key, rank: childRank }) >= 2 * settings.width) trim();
      }
    }
  }
  trim();
  return children.map(({ state, loan, key }) => {
    const balances = state.balances.slice(), used = state.used.slice();
    balances[loan.from] -= loan.debt;
    balances[loan.to] += loan.seized;
    used[loan.id >> 5] |= 1 << (loan.id & 31);
    return { balances, used, key, wealth: state.wealth + loan.profit, path: { id: loan.id, before: state.path } };
  });
}

settings.base ??= 0.5;
const balances = tokens.map((token) => token.balance);
const wealth = balances.reduce((sum, balance, token) => sum + dollars(token, balance), 0);
let beam = [{ balances, used: Array((loans.length >> 5) + 1).fill(0), key: 0, wealth, path: null }];
let best = beam[0];
for (let left = steps - 1; left >= 0 && beam.length; left--) {
  beam = expand(beam, left);
  for (const state of beam) if (state.wealth > best.wealth) best = state;
}
const plan = [];
for (let path = best.path; path; path = path.before) plan.unshift(path.id);
console.log(JSON.stringify(plan));
