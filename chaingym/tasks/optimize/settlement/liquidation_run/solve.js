// A wide beam search. A state is ranked by its wealth, by how much of that is in one token, and by what each of its
// balances promises to earn in the next steps. The beam is kept varied: states with like balances are merged, and few
// may end with the same loan. States live in flat arrays, since width matters much.

const { problem, random } = require("../search.js");
const { max_liquidations: STEPS, tokens } = problem;

const SETTINGS = {
  width: Math.min(200_000, 9 * STEPS ** 2 + 3000),
  horizon: 30, // the longest chain of loans that a promise counts
  interest: 0.08, // by which each step of such a chain is discounted
  slack: 0.1, // what a chain may expect to find in a token, as a share of what it brings there
  promise: 0.4,
  focus: 0.25,
  grain: 0.015, // within which two balances count as the same, as a share of the wealth
  crowd: 0.03, // the largest share of the beam whose last loan is the same
  smallestBalance: 0.025, // that is worth spending, as a share of the wealth
  smallestLoan: 0.3, // that is worth trying, as a share of the balance
};

const TOKENS = tokens.length;
const prices = Float64Array.from(tokens, (token) => token.price_cents / 1e8);

// Loans are numbered in the order of their token, and then of their debt. Each token's start with an empty place.
const loans = tokens.flatMap((_, token) => [
  { debt_token: token, debt: 0, collateral_token: token, seized: 0 },
  ...problem.loans
    .map((loan, id) => ({ ...loan, id }))
    .filter((loan) => loan.debt_token === token)
    .sort((a, b) => a.debt - b.debt),
]);
const from = Int32Array.from(loans, (loan) => loan.debt_token);
const to = Int32Array.from(loans, (loan) => loan.collateral_token);
const debts = Float64Array.from(loans, (loan) => loan.debt);
const seized = Float64Array.from(loans, (loan) => loan.seized);
const profits = debts.map((debt, loan) => seized[loan] * prices[to[loan]] - debt * prices[from[loan]]);
const keys = Int32Array.from(tokens, () => random() * 2 ** 31);
const KIND_BITS = Math.ceil(Math.log2(16 * SETTINGS.width));
const WORDS = (loans.length >> 5) + 1;

// An amount's bucket is the leading bits of its floating-point form, which serve as its logarithm.
const BUCKETS = 1 << 13;
const asFloat = new Float32Array(1), asBits = new Int32Array(asFloat.buffer);
const nextDebts = debts.map((_, loan) => (from[loan + 1] === from[loan] ? debts[loan + 1] : Infinity));
const bucketStarts = new Int16Array(TOKENS * BUCKETS);
for (let token = 0; token < TOKENS; token++) {
  for (let bucket = 0, loan = from.indexOf(token); bucket < BUCKETS; bucket++) {
    asBits[0] = bucket << 18;
    while (nextDebts[loan] < asFloat[0] * 0.9999) loan++;
    bucketStarts[token * BUCKETS + bucket] = loan;
  }
}

/** Return the largest loan that a balance could repay, or the token's empty place. */
function largest(token, balance) {
  asFloat[0] = balance;
  let loan = bucketStarts[token * BUCKETS + (asBits[0] >> 18)];
  while (nextDebts[loan] <= balance) loan++;
  return loan;
}

/** `promises[n][loan]` is the discounted profit of the best chain of n that starts with that loan or a smaller one. */
const promises = [new Float64Array(loans.length)];
while (promises.length <= SETTINGS.horizon) {
  const later = promises.at(-1), best = new Float64Array(loans.length), { slack, interest } = SETTINGS;
  debts.forEach((debt, loan) => {
    const reach = (extra) => later[largest(to[loan], seized[loan] * (1 + extra))];
    const onward = 0.4 * reach(0) + 0.3 * reach(slack / 4) + 0.2 * reach(slack) + 0.1 * reach(3 * slack);
    if (debt) best[loan] = Math.max(best[loan - 1], profits[loan] + onward / (1 + interest));
  });
  promises.push(best);
}

class Beam {
  size = 0;
  balances = new Float64Array(SETTINGS.width * TOKENS);
  used = new Int32Array(SETTINGS.width * WORDS); // a bit for each loan
  wealth = new Float64Array(SETTINGS.width);
}

/** The best extensions of a beam's states, each by one loan. */
class Children {
  size = 0;
  cutoffs = new Float64Array(loans.length); // the rank that an extension by each loan must beat
  ranks = new Float64Array(2 * SETTINGS.width);
  parents = new Int32Array(2 * SETTINGS.width);
  loans = new Int16Array(2 * SETTINGS.width);
  kinds = new Int32Array(2 * SETTINGS.width);
  bestOfKind = new Float32Array(2 ** KIND_BITS);

  /** Of extensions that leave about the same balances, only the best is kept. */
  add(rank, parent, loan, key) {
    const kind = key >>> (32 - KIND_BITS);
    if (Math.fround(rank) <= this.bestOfKind[kind]) return;
    this.bestOfKind[kind] = rank;
    this.put(this.size++, rank, parent, loan, kind);
    if (this.size === this.ranks.length) this.trim();
  }

  put(index, rank, parent, loan, kind) {
    this.ranks[index] = rank;
    this.parents[index] = parent;
    this.loans[index] = loan;
    this.kinds[index] = kind;
  }

  /** Raise the cutoffs by a sample, so that about a beam's width pass and no loan crowds out the rest. */
  raiseCutoffs() {
    const { ranks, cutoffs } = this, counts = new Int32Array(loans.length);
    const sample = Array.from({ length: Math.min(2000, SETTINGS.width >> 2) }, () => Math.floor(random() * this.size));
    const places = (0.95 * SETTINGS.width * sample.length) / this.size;
    let taken = 0;
    for (const index of sample.sort((a, b) => ranks[b] - ranks[a])) {
      const loan = this.loans[index];
      if (ranks[index] <= cutoffs[loan]) continue;
      if (++counts[loan] > SETTINGS.crowd * places) cutoffs[loan] = ranks[index];
      if (++taken >= places) return cutoffs.forEach((cutoff, any) => (cutoffs[any] = Math.max(cutoff, ranks[index])));
    }
  }

  dropBeaten() {
    let kept = 0;
    for (let index = 0; index < this.size; index++) {
      const rank = this.ranks[index], loan = this.loans[index], kind = this.kinds[index];
      if (rank <= this.cutoffs[loan] || Math.fround(rank) < this.bestOfKind[kind]) continue;
      this.put(kept++, rank, this.parents[index], loan, kind);
    }
    this.size = kept;
  }

  trim() {
    for (this.dropBeaten(); this.size > SETTINGS.width; this.dropBeaten()) this.raiseCutoffs();
  }
}

/** Return what a balance adds to a state's rank, beyond its value. */
function prospect(token, balance, table, scale, focus) {
  const share = (balance * prices[token]) / scale;
  return SETTINGS.promise * table[largest(token, balance)] * (share + 0.5) + focus * share * share * scale;
}

/** Fill `children` from a beam that has `left` more steps after this one. */
function expand({ size, balances, used, wealth }, left, children) {
  const table = promises[Math.min(left, SETTINGS.horizon)], focus = SETTINGS.focus * Math.min(1, left / 8);
  const scale = wealth.subarray(0, size).reduce((a, b) => a + b) / size;
  const perGrain = prices.map((price) => price / (SETTINGS.grain * scale));
  const keyOf = (token, balance) => Math.imul(keys[token], (balance * perGrain[token]) | 0);
  const own = new Float64Array(TOKENS);
  children.size = 0;
  children.cutoffs.fill(0);
  children.bestOfKind.fill(0);
  for (let state = 0; state < size; state++) {
    const row = state * TOKENS;
    let rank = wealth[state], key = 0;
    for (let token = 0; token < TOKENS; token++) {
      own[token] = prospect(token, balances[row + token], table, scale, focus);
      rank += own[token];
      key = (key + keyOf(token, balances[row + token])) | 0;
    }
    for (let token = 0; token < TOKENS; token++) {
      const balance = balances[row + token];
      if (balance * prices[token] < SETTINGS.smallestBalance * wealth[state]) continue;
      for (let loan = largest(token, balance), tried = 0; debts[loan] > 0; loan--) {
        if (tried > 1 && debts[loan] < SETTINGS.smallestLoan * balance) break;
        if ((used[state * WORDS + (loan >> 5)] >>> (loan & 31)) & 1) continue;
        tried++;
        const paid = prospect(token, balance - debts[loan], table, scale, focus) - own[token];
        const target = to[loan], held = balances[row + target];
        const gained = prospect(target, held + seized[loan], table, scale, focus) - own[target];
        const childRank = rank + profits[loan] + paid + gained;
        if (childRank <= children.cutoffs[loan]) continue;
        const childKey = key + keyOf(token, balance - debts[loan]) - keyOf(token, balance);
        children.add(childRank, state, loan, childKey + keyOf(target, held + seized[loan]) - keyOf(target, held));
      }
    }
  }
  children.trim();
}

/** Write the children's states into `next`. */
function advance(beam, children, next) {
  next.size = children.size;
  for (let state = 0; state < next.size; state++) {
    const parent = children.parents[state], loan = children.loans[state];
    for (let i = 0; i < TOKENS; i++) next.balances[state * TOKENS + i] = beam.balances[parent * TOKENS + i];
    for (let i = 0; i < WORDS; i++) next.used[state * WORDS + i] = beam.used[parent * WORDS + i];
    next.balances[state * TOKENS + from[loan]] -= debts[loan];
    next.balances[state * TOKENS + to[loan]] += seized[loan];
    next.used[state * WORDS + (loan >> 5)] |= 1 << (loan & 31);
    next.wealth[state] = beam.wealth[parent] + profits[loan];
  }
}

let beam = new Beam(), spare = new Beam(), best = { wealth: 0 };
beam.size = 1;
beam.balances.set(tokens.map((token) => token.balance));
beam.wealth[0] = tokens.reduce((sum, { balance }, token) => sum + balance * prices[token], 0);
const children = new Children(), history = [];
for (let step = 0; step < STEPS && beam.size; step++) {
  expand(beam, STEPS - 1 - step, children);
  advance(beam, children, spare);
  [beam, spare] = [spare, beam];
  history.push({ parents: children.parents.slice(0, beam.size), loans: children.loans.slice(0, beam.size) });
  for (let state = 0; state < beam.size; state++) {
    if (beam.wealth[state] > best.wealth) best = { wealth: beam.wealth[state], step, state };
  }
}
const plan = [];
for (let { step, state } = best; step >= 0; state = history[step--].parents[state]) {
  plan.unshift(loans[history[step].loans[state]].id);
}
console.log(JSON.stringify(plan));
