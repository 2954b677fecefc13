// Covers the debts with rings of similar amounts. It lists every candidate, and chooses by belief propagation.

const { members, debts, largest_round } = require("../search.js").problem;

const LONGEST = 9;
const MOST_CANDIDATES = 150; // through one debt
const BINS = 40; // for the share of a debt that a ring takes
const SWEEPS = 200;
const UNCOVERED = 1e-3; // the odds that some of a debt is in no ring

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const clamp = (odds) => Math.min(1e7, Math.max(1e-9, odds));

/** Return the ring of these debts. Those that are not divisible tell its amount, and how well it fits. */
function ringOf(ids, left, spread) {
  const logs = ids.filter((id) => !debts[id].divisible).map((id) => Math.log(left[id]));
  const mean = sum(logs) / logs.length;
  const misfit = sum(logs.map((log) => ((log - mean) / spread) ** 2)) / 2;
  return { ids, amount: Math.exp(mean), odds: Math.exp(-misfit - (ids.length > largest_round ? 1.5 : 0)) };
}

/** List the rings of what is `left` of the debts, whose amounts have about this logarithmic spread. */
function candidates(left, spread) {
  const ratio = Math.exp(5.5 * spread);
  const owed = members.map((_, member) => [...debts.keys()].filter((id) => left[id] && debts[id].debtor === member));
  const visited = new Uint8Array(members.length);
  return debts.flatMap((first, start) => {
    if (!left[start] || first.divisible) return [];
    const found = [];
    const path = [start];
    const extend = (member, low, high, longest) => {
      if (member === first.debtor && path.length === longest) found.push(ringOf([...path], left, spread));
      if (member === first.debtor || visited[member] || path.length === longest) return;
      visited[member] = 1;
      for (const id of owed[member]) {
        const { token, divisible, creditor } = debts[id];
        if (token !== first.token || left[id] * ratio < high) continue;
        if (!divisible && (id < start || left[id] > low * ratio)) continue;
        path.push(id);
        extend(creditor, Math.min(low, left[id]), divisible ? high : Math.max(high, left[id]), longest);
        path.pop();
      }
      visited[member] = 0;
    };
    for (let length = 2; length <= LONGEST && found.length < MOST_CANDIDATES; length++) {
      extend(first.creditor, left[start], left[start], length);
    }
    return found;
  });
}

/** Tell each ring through a debt that is not divisible the odds that the other rings leave it free. */
function tellOfWhole(legs) {
  let total = UNCOVERED;
  for (const leg of legs) total += leg.offer;
  for (const leg of legs) leg.reply = 1 / Math.max(UNCOVERED, total - leg.offer);
}

/** Do the same for a divisible debt, which one ring or two may cover. `fits` has the odds of each total share. */
function tellOfDivisible(legs, fits) {
  const offers = new Float64Array(fits.length / 2);
  for (const leg of legs) offers[leg.bin] += leg.offer;
  const partners = offers.map((_, bin) => offers.reduce((total, offer, other) => total + offer * fits[bin + other], 0));
  let total = UNCOVERED;
  for (const leg of legs) {
    leg.partner = Math.max(0, partners[leg.bin] - leg.offer * fits[2 * leg.bin]);
    total += leg.offer * (fits[leg.bin] + leg.partner / 2);
  }
  for (const leg of legs) {
    const taken = fits[leg.bin] + leg.partner;
    leg.reply = taken / Math.max(UNCOVERED, total - leg.offer * taken);
  }
}

/** Give each ring a `belief`, the odds that it is in the best cover. */
function believe(rings, left, spread) {
  const fits = Float64Array.from({ length: 3 * BINS }, (_, bin) => {
    const excess = bin / BINS - 1;
    return Math.exp(-((excess / spread) ** 2) / 2) + (excess < 0 ? 10 * UNCOVERED : 0);
  });
  const legsOf = debts.map(() => []);
  for (const ring of rings) {
    ring.belief = 1;
    ring.legs = ring.ids.map((id) => {
      const bin = Math.min(1.5 * BINS - 1, Math.round((BINS * ring.amount) / left[id]));
      const leg = { bin, offer: 0.1, reply: 1, partner: 0 };
      legsOf[id].push(leg);
      return leg;
    });
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    legsOf.forEach((legs, id) => (debts[id].divisible ? tellOfDivisible(legs, fits) : tellOfWhole(legs)));
    const reinforcement = Math.max(0, sweep / SWEEPS - 0.5);
    for (const ring of rings) {
      let belief = ring.odds * clamp(ring.belief) ** reinforcement;
      for (const leg of ring.legs) belief *= leg.reply;
      for (const leg of ring.legs) leg.offer = clamp(leg.offer * Math.sqrt(Math.sqrt(belief / leg.reply / leg.offer)));
      ring.belief = belief + 1e-300;
    }
  }
}

/** Return `rings`, each with its `amount` and its `payments` in order, and the `loose` payments that none covers. */
function cover() {
  const left = debts.map((debt) => debt.amount);
  const rings = [];
  for (const spread of [0.065, 0.1, 0.2]) {
    const found = candidates(left, spread);
    believe(found, left, spread);
    const slack = 1 + 4 * spread;
    for (const { ids, amount, belief } of found.sort((a, b) => b.belief - a.belief)) {
      if (belief < 1e-3 || ids.some((id) => left[id] * slack ** 2 < amount)) continue;
      const payments = ids.map((id) => {
        const payment = { id, amount: debts[id].divisible && left[id] > amount * slack ? Math.round(amount) : left[id] };
        left[id] -= payment.amount;
        return payment;
      });
      rings.push({ amount, payments });
    }
  }
  return { rings, loose: left.map((amount, id) => ({ id, amount })).filter(({ amount }) => amount > 0) };
}

module.exports = { cover };
