// Covers the debts with rings of similar amounts. It lists every candidate, relaxes the choice, and rounds it.

const { problem, random } = require("../search.js");
const { members, debts, largest_round } = problem;

const LONGEST = 9;
const WIDEST = 1.4; // the ratio of a ring's largest debt to its smallest
const MOST_CANDIDATES = 300; // from one debt
const MISFIT = 15; // what a ring costs for each step in its amounts, as a share of their mean
const SHARED = 2; // what it costs for each divisible debt, which tells little
const LONG = 5; // what it costs if it is too long for one round
const UNCOVERED = 30; // what a debt costs if no ring covers it
const DOUBT = 1.3; // A ring that the relaxation finds dearer than this is dropped.
const SWEEPS = 2000; // of the relaxation
const ROUNDS = 8000; // of annealing, for each candidate

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** Return the ring of these debts. Those that are not divisible tell its amount, and how well it fits. */
function ringOf(ids) {
  const whole = ids.filter((id) => !debts[id].divisible), amounts = whole.map((id) => debts[id].amount);
  const amount = sum(amounts) / amounts.length;
  const steps = sum(amounts.map((each, i) => Math.abs(each - amounts.at(i - 1))));
  const misfit = (MISFIT * steps) / amount + SHARED * (ids.length - whole.length);
  const cost = misfit + (ids.length > largest_round ? LONG : 0);
  return { ids, whole, amount, cost, isChosen: false };
}

/** List the rings whose first debt that is not divisible is `start`, the shortest first. */
function ringsFrom(start, owed) {
  const first = debts[start], found = [], path = [start];
  const extend = (member, low, high, length) => {
    if (member === first.debtor && path.length === length) found.push(ringOf([...path]));
    if (path.length === length || path.some((id) => debts[id].debtor === member)) return;
    for (const id of owed[member]) {
      const { token, divisible, creditor, amount } = debts[id];
      if (token !== first.token || amount * WIDEST < high) continue;
      if (!divisible && (id < start || amount > low * WIDEST)) continue;
      path.push(id);
      extend(creditor, Math.min(low, amount), divisible ? high : Math.max(high, amount), length);
      path.pop();
    }
  };
  for (let length = 2; length <= LONGEST && found.length < MOST_CANDIDATES; length++) {
    extend(first.creditor, first.amount, first.amount, length);
  }
  return found;
}

/** Return the rings that have a part in the best fractional cover. It scales the rings through each debt in turn. */
function likely(candidates) {
  const legsOf = debts.map(() => []), prices = new Float64Array(debts.length);
  const gains = Float64Array.from(candidates, (ring) => -ring.cost);
  candidates.forEach(({ ids, amount }, ring) => {
    for (const id of ids) legsOf[id].push({ ring, share: debts[id].divisible ? amount / debts[id].amount : 1 });
  });
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const blur = Math.max(0.4, 4 - (4 * sweep) / SWEEPS);
    legsOf.forEach((legs, id) => {
      let load = 1e-9;
      for (const { ring, share } of legs) load += share * Math.exp(gains[ring] / blur);
      // A divisible debt's rings add up only roughly, so a high price lowers what is asked of them.
      const target = debts[id].divisible ? Math.exp(-prices[id] / UNCOVERED / 8) : 1;
      const price = Math.max(-UNCOVERED, Math.min(UNCOVERED, prices[id] + blur * Math.log(target / load)));
      for (const { ring, share } of legs) gains[ring] += share * (price - prices[id]);
      prices[id] = price;
    });
  }
  return candidates.filter((_, ring) => gains[ring] > -DOUBT);
}

/** Return rings that cover the debts well. No two share a debt that is not divisible. */
function choose(candidates) {
  const owners = debts.map(() => null), loads = new Float64Array(debts.length);
  const faultOf = (id) => (debts[id].divisible ? Math.abs(loads[id] / debts[id].amount - 1) : +!owners[id]);

  /** Take or drop a ring, and return what that adds to the cost. */
  function toggle(ring) {
    const sign = ring.isChosen ? -1 : 1;
    let change = sign * ring.cost;
    ring.isChosen = !ring.isChosen;
    for (const id of ring.ids) {
      change -= UNCOVERED * faultOf(id);
      loads[id] += sign * ring.amount;
      owners[id] = ring.isChosen ? ring : null;
      change += UNCOVERED * faultOf(id);
    }
    return change;
  }

  const moves = ROUNDS * candidates.length;
  for (let move = 0; move < moves; move++) {
    const ring = candidates[Math.floor(random() * candidates.length)], toggled = [ring];
    for (const id of ring.whole) if (owners[id] && !toggled.includes(owners[id])) toggled.unshift(owners[id]);
    let change = 0;
    for (const each of toggled) change += toggle(each);
    const temperature = UNCOVERED * (1.01 - move / moves);
    if (change > -temperature * Math.log(random())) toggled.reverse().forEach(toggle);
  }
  return candidates.filter((ring) => ring.isChosen);
}

/** Return rings, each a list of payments, that pay every debt. A debt that fits no ring is a ring by itself. */
function cover() {
  const owed = members.map((_, member) => [...debts.keys()].filter((id) => debts[id].debtor === member));
  const chosen = choose(likely(debts.flatMap((debt, id) => (debt.divisible ? [] : ringsFrom(id, owed)))));
  const loads = debts.map(() => 0), left = debts.map((debt) => debt.amount);
  for (const { ids, amount } of chosen) for (const id of ids) loads[id] += Math.round(amount);
  const share = (id, load) => {
    const amount = Math.round((left[id] * load) / loads[id]);
    left[id] -= amount;
    loads[id] -= load;
    return { id, amount };
  };
  const rings = chosen.map(({ ids, amount }) => ids.map((id) => share(id, Math.round(amount))));
  return [...rings, ...left.flatMap((amount, id) => (amount > 0 ? [[{ id, amount }]] : []))];
}

module.exports = { cover };
