// The tour is the order of the payments, as a linked list in which each has a time. Payments are numbered ring by ring.
// A ring that is short enough and is played without a break is netted in one round. Any other payment is a round.

const { debts, largest_round } = require("../search.js").problem;
const { cover } = require("./rings.js");

const rings = cover();
const payments = rings.flat();
const count = payments.length;
const HEAD = count, TAIL = count + 1;
const column = (read) => Int32Array.from(payments, ({ id }) => read(debts[id]));

const amounts = Int32Array.from(payments, ({ amount }) => amount);
const debtors = column((debt) => debt.debtor);
const creditors = column((debt) => debt.creditor);
const tokens = column((debt) => debt.token);
const ringOf = Int32Array.from([...rings.flatMap((ring, index) => ring.map(() => index)), rings.length, rings.length]);
const starts = Int32Array.from({ length: rings.length + 1 }, (_, ring) => ringOf.indexOf(ring));
const netted = Uint8Array.from([...rings.map((ring) => +(ring.length <= largest_round)), 0]);
const instalmentsOf = debts.map(() => []);
payments.forEach(({ id }, payment) => instalmentsOf[id].push(payment));

const next = new Int32Array(count + 2), previous = new Int32Array(count + 2);
const times = new Float64Array(count + 2);

/** Make one payment follow another. */
function link(first, second) {
  next[first] = second;
  previous[second] = first;
}

/** Space the times evenly, one apart. */
function renumber() {
  for (let payment = HEAD; payment !== TAIL; payment = next[payment]) times[next[payment]] = times[payment] + 1;
}

/** Return the payment of a ring that comes first. */
function firstOf(ring) {
  let first = starts[ring];
  for (let payment = first + 1; payment < starts[ring + 1]; payment++) {
    if (times[payment] < times[first]) first = payment;
  }
  return first;
}

/** Return the payment of a ring that comes last. */
function lastOf(ring) {
  let last = starts[ring];
  for (let payment = last + 1; payment < starts[ring + 1]; payment++) if (times[payment] > times[last]) last = payment;
  return last;
}

/** Tell whether a ring can be one round. */
function canNet(ring) {
  const length = starts[ring + 1] - starts[ring];
  if (length > largest_round) return false;
  let links = 0;
  for (let payment = starts[ring]; payment < starts[ring + 1]; payment++) if (ringOf[next[payment]] === ring) links++;
  return links === length - 1;
}

/** Return the tour as a plan. A payment that would be too early is put off until it is allowed. */
function plan() {
  const left = debts.map((debt) => debt.amount), waiting = debts.map(() => []), entries = [];
  let lastRing = -1;
  const pay = (payment) => {
    const { id } = payments[payment], awaited = debts[id].waits_for, ring = ringOf[payment];
    if (awaited >= 0 && left[awaited] > 0) return waiting[awaited].push(payment);
    entries.push((ring === lastRing && netted[ring] ? 1e12 : 0) + 1e7 * id + amounts[payment]);
    lastRing = ring;
    left[id] -= amounts[payment];
    if (left[id] === 0) waiting[id].forEach(pay);
  };
  for (let payment = next[HEAD]; payment !== TAIL; payment = next[payment]) if (amounts[payment] > 0) pay(payment);
  return entries;
}

const order = [HEAD, ...payments.keys(), TAIL];
for (let i = 1; i < order.length; i++) link(order[i - 1], order[i]);
renumber();

module.exports = {
  ...{ payments, count, amounts, debtors, creditors, tokens, ringOf, starts, netted, instalmentsOf },
  ...{ next, previous, times, link, renumber, firstOf, lastOf, canNet, plan },
};
