// Edits the tour on trial. An edit carries some payments elsewhere, and several are kept or undone together.

const { members, debts, largest_round } = require("../search.js").problem;
const { costOf } = require("./credit.js");
const { payments, count, debtors, creditors, ringOf, starts, netted, instalmentsOf } = require("./tour.js");
const { next, previous, times, link, renumber, firstOf, lastOf, canNet } = require("./tour.js");

const MOST_CARRIED = 1000; // in one trial
const MOST_DRAGGED = 5; // rings in one trial
const RELIEF = 15; // in dollars, about the most that the members not yet priced may save

const awaitedBy = payments.map(({ id }) => instalmentsOf[debts[id].waits_for] ?? []);
const waitersOf = payments.map(() => []);
awaitedBy.forEach((awaited, payment) => awaited.forEach((other) => waitersOf[other].push(payment)));

const costs = new Float64Array(members.length), trialCosts = new Float64Array(members.length);
const touched = new Int32Array(members.length), isTouched = new Uint8Array(members.length);
// The payments that the trial has carried, where each was, and the rings whose netting it has changed.
const carried = new Int32Array(MOST_CARRIED), origins = new Int32Array(MOST_CARRIED);
const oldTimes = new Float64Array(MOST_CARRIED), flipped = new Int32Array(3 * MOST_CARRIED);
const round = new Int32Array(largest_round);
let touches = 0, carries = 0, flips = 0, isCrowded = false;

/** What the trial has added to the payments that are too early, and to the rings that are not netted. */
const trial = { early: 0, broken: 0 };

/** Note that a member's cost may have changed. Those that are touched first are priced first. */
function touch(member) {
  if (isTouched[member]) return;
  isTouched[member] = 1;
  touched[touches++] = member;
}

/** Return what a wait counts for if a payment is this much too early. A longer way to go counts a little more. */
const breach = (early) => (early > 0 ? 1 + early / count : 0);

/** Count the waits that the carried payments break, from an index on. */
function earliness(from) {
  let total = 0;
  for (let i = from; i < carries; i++) {
    const payment = carried[i], time = times[payment], awaited = awaitedBy[payment], waiters = waitersOf[payment];
    for (let j = 0; j < awaited.length; j++) total += breach(times[awaited[j]] - time);
    for (let j = 0; j < waiters.length; j++) total += breach(time - times[waiters[j]]);
  }
  return total;
}

/** Put a payment after another. */
function relink(payment, after) {
  link(previous[payment], next[payment]);
  link(payment, next[after]);
  link(after, payment);
}

/** Bring up to date whether a payment's ring is netted. */
function renet(payment) {
  const ring = ringOf[payment];
  if (payment >= count || netted[ring] === +canNet(ring)) return;
  netted[ring] ^= 1;
  flipped[flips++] = ring;
  trial.broken += netted[ring] ? -1 : 1;
  for (let each = starts[ring]; each < starts[ring + 1]; each++) touch(debtors[each]);
}

/** Put the first so many payments of a list, in their order, after a payment that is not among them. */
function carry(list, length, after) {
  const from = carries;
  for (let i = 0; i < length; i++) carried[carries++] = list[i];
  trial.early -= earliness(from);
  for (let i = 0; i < length; i++) {
    origins[from + i] = previous[list[i]];
    oldTimes[from + i] = times[list[i]];
    relink(list[i], i === 0 ? after : list[i - 1]);
  }
  const step = (times[next[list[length - 1]]] - times[after]) / (length + 1);
  if (step < 1e-4) isCrowded = true;
  for (let i = 0; i < length; i++) times[list[i]] = times[after] + (i + 1) * step;
  trial.early += earliness(from);
  touch(debtors[list[0]]);
  renet(after);
  for (let i = from; i < carries; i++) {
    if (i > from && origins[i] === origins[i - 1] && ringOf[carried[i]] === ringOf[carried[i - 1]]) continue;
    renet(origins[i]);
    renet(carried[i]);
  }
}

/** Carry along the netted rings whose waits the trial has broken, to just before or after what they must. */
function drag() {
  for (let i = 0, dragged = 0; i < carries && dragged < MOST_DRAGGED; i++) {
    const payment = carried[i];
    for (const other of awaitedBy[payment]) if (times[other] > times[payment]) dragged += bring(other, payment, true);
    for (const other of waitersOf[payment]) if (times[other] < times[payment]) dragged += bring(other, payment, false);
  }
}

/** Carry a payment's ring, if it is netted, to beside another payment. Return how many rings were carried. */
function bring(payment, other, isBefore) {
  const ring = ringOf[payment], otherRing = ringOf[other], length = starts[ring + 1] - starts[ring];
  if (!netted[ring] || ring === otherRing) return 0;
  let after = isBefore ? previous[other] : other;
  if (netted[otherRing]) after = isBefore ? previous[firstOf(otherRing)] : lastOf(otherRing);
  for (let i = 0, each = firstOf(ring); i < length; i++, each = next[each]) round[i] = each;
  carry(round, length, after);
  return 1;
}

/** Return the rings that have a payment out of turn. */
function ringsOutOfTurn() {
  const pairs = awaitedBy.flatMap((awaited, payment) => awaited.map((other) => [payment, other]));
  return pairs.filter(([payment, other]) => times[other] > times[payment]).flat().map((payment) => ringOf[payment]);
}

/** Tell whether the trial raises the members' costs by at most `allowance`. */
function costsAtMost(allowance) {
  if (allowance < -RELIEF) return false;
  for (let i = 0; i < carries; i++) {
    touch(debtors[carried[i]]);
    touch(creditors[carried[i]]);
  }
  for (let i = 0; i < touches; i++) {
    const member = touched[i];
    trialCosts[member] = costOf(member);
    allowance -= trialCosts[member] - costs[member];
    if (allowance < -RELIEF) return false;
  }
  return allowance >= 0;
}

/** End the trial. Keep it if it costs at most `allowance` in credit, or else undo it. Tell whether it is kept. */
function conclude(allowance) {
  const isKept = costsAtMost(allowance);
  for (let i = 0; i < touches; i++) {
    isTouched[touched[i]] = 0;
    if (isKept) costs[touched[i]] = trialCosts[touched[i]];
  }
  if (!isKept) {
    for (let i = carries - 1; i >= 0; i--) {
      relink(carried[i], origins[i]);
      times[carried[i]] = oldTimes[i];
    }
    for (let i = 0; i < flips; i++) netted[flipped[i]] ^= 1;
  } else if (isCrowded) renumber();
  touches = carries = flips = trial.early = trial.broken = 0;
  isCrowded = false;
  return isKept;
}

/** Price every member afresh, which must be done whenever the way of pricing changes. */
function reprice() {
  renumber();
  for (const member of members.keys()) costs[member] = costOf(member);
}

module.exports = { trial, touch, carry, drag, ringsOutOfTurn, conclude, reprice };
