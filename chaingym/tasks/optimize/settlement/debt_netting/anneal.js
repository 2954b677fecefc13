// Anneals the tour. A long ring needs money at the member where it starts. That is a hub's credit, or the money of
// a larger ring that pauses there, so the rings nest. The main move carries a ring, with all that it hosts, elsewhere.

const { problem, random } = require("../search.js");
const { ringsBeyondLines, isHub, eventsOf, soften } = require("./credit.js");
const { trial, touch, carry, drag, ringsOutOfTurn, conclude, reprice } = require("./edits.js");
const { OWN, longRings, drawSource } = require("./funding.js");
const { count, amounts, debtors, creditors, ringOf, starts, netted } = require("./tour.js");
const { instalmentsOf, next, previous, times, firstOf, lastOf } = require("./tour.js");
const { instalment_fee } = problem;

const STAGES = 1000;
const HOT = 14, COLD = 0.3; // in dollars
const PRESSURE = 0.0001; // the price of a dollar beyond a member's line, each time that it is needed
const FIRST_FINE = 50, LAST_FINE = 2000; // in dollars, for a payment that is too early
const FREE_FROM = 0.75; // the share of the search after which the hubs' lines are no longer free
const COHESION = 1; // what breaking a netted ring costs, as a multiple of the temperature
const LOAD = 60; // the most payments that are carried with one ring
const DELAYS = 0.4, FREE_DELAYS = 0.65; // the share of the moves that are delays
const DEPTH = 4; // how many rings may be moved to bring money to one
const HOST_CHANCE = 0.3; // that a host which is paused already is moved as well
const FOCUS = 0.07; // the chance that the ring to move is one that is costly or out of turn
const DRAG_CHANCE = 0.3; // that a move carries along the rings whose waits it breaks
const WHOLE_CHANCE = 0.5; // that a delay carries a whole run, and so makes no new pause
const REACH = 12; // the most events of a member that a delay passes
const LONG_CHANCE = 0.2; // that the ring to move is drawn from the long ones

const below = (limit) => Math.floor(random() * limit);
const pick = (list) => list[below(list.length)];
const successorOf = (payment) => (ringOf[payment + 1] === ringOf[payment] ? payment + 1 : starts[ringOf[payment]]);
const cargo = { payments: new Int32Array(LOAD + 1), length: 0, stamp: 0 };
const packed = new Int32Array(starts.length); // the stamp of the last cargo that had each ring
const split = instalmentsOf.filter((instalments) => instalments.length > 1);

/** Draw a place for a payment that breaks no netted ring: near one of its debtor's events, or anywhere. */
function placeFor(payment) {
  return beside(random() < 0.5 ? below(count) : pick(eventsOf[debtors[payment]]) >> 1, random() < 0.5);
}

/** Add a ring's payments from `lead` on to the cargo, each followed by the rings that draw on it. */
function pack(lead) {
  const ring = ringOf[lead], length = starts[ring + 1] - starts[ring];
  packed[ring] = cargo.stamp;
  for (let i = 1, payment = lead; i <= length && cargo.length <= LOAD; i++, payment = successorOf(payment)) {
    cargo.payments[cargo.length++] = payment;
    const successor = successorOf(payment), member = creditors[payment];
    if (i === length || next[payment] === successor || isHub[member]) continue;
    const events = eventsOf[member];
    for (let j = 0; j < events.length; j++) {
      const other = events[j] >> 1, guest = ringOf[other];
      if (events[j] & 1 || times[other] < times[payment] || times[other] > times[successor]) continue;
      if (!netted[guest] && packed[guest] !== cargo.stamp && firstOf(guest) === other) pack(other);
    }
  }
}

/**
 * Carry a ring and its guests to a source of money, and its new host too if need be. The ring may not start at the
 * member `pause`, where a guest needs it. Tell whether that could be done.
 */
function rehost(ring, depth, pause) {
  const { lead, receipt } = drawSource(ring);
  if (debtors[lead] === pause) return false;
  let after = receipt;
  if (receipt === OWN || (depth === DEPTH && netted[ring] && random() < 0.8)) {
    after = placeFor(lead);
  } else {
    const host = ringOf[receipt];
    const mustMove = netted[host] || debtors[firstOf(host)] === debtors[lead] || random() < HOST_CHANCE;
    if (mustMove && (depth === 0 || !rehost(host, depth - 1, debtors[lead]))) return false;
    // It may come after some of the guests that are there already.
    while (next[after] < count && ringOf[next[after]] !== ringOf[after] && random() < 0.3) {
      after = lastOf(ringOf[next[after]]);
    }
  }
  cargo.length = 0;
  cargo.stamp++;
  pack(lead);
  if (cargo.length > LOAD) return false;
  while (packed[ringOf[after]] === cargo.stamp) after = previous[after];
  carry(cargo.payments, cargo.length, after);
  return true;
}

/** Return the place just before or after a payment, or its ring if that is netted. */
function beside(payment, isBefore) {
  const ring = ringOf[payment];
  if (isBefore) return previous[netted[ring] ? firstOf(ring) : payment];
  return netted[ring] ? lastOf(ring) : payment;
}

/** Return a payment of a member's that is so many of its events from the given one. */
function eventNear(member, payment, steps) {
  const events = eventsOf[member];
  let at = steps;
  for (let i = 0; i < events.length; i++) if (times[events[i] >> 1] < times[payment]) at++;
  return events[Math.max(0, Math.min(events.length - 1, at))] >> 1;
}

/** Carry a payment and the rest of its ring's run later, or it and the start of the run earlier, to make a pause. */
function delay(payment) {
  const ring = ringOf[payment], isEarlier = random() < 0.5, isWhole = random() < WHOLE_CHANCE;
  let first = payment, last = payment;
  if (isWhole || isEarlier) while (ringOf[previous[first]] === ring) first = previous[first];
  if (isWhole || !isEarlier) while (ringOf[next[last]] === ring) last = next[last];
  const member = isWhole === isEarlier ? debtors[payment] : creditors[payment];
  const steps = (isEarlier ? -1 : 1) * (1 + below(1 + below(REACH)));
  const after = beside(eventNear(member, isEarlier ? first : last, steps), isEarlier);
  if (times[after] >= times[previous[first]] && times[after] <= times[last]) return false;
  cargo.length = 0;
  for (let each = first; each !== next[last]; each = next[each]) cargo.payments[cargo.length++] = each;
  carry(cargo.payments, cargo.length, after);
  return true;
}

/** Draw a payment to delay. A netted ring is seldom worth pausing, unless it starts at a hub. */
function drawPayment() {
  const payment = below(count), ring = ringOf[payment];
  return netted[ring] && !isHub[debtors[firstOf(ring)]] ? below(count) : payment;
}

/** Draw a ring to move. */
function drawRing(troubled) {
  if (troubled.length > 0 && random() < FOCUS) return pick(troubled);
  return longRings.length > 0 && random() < LONG_CHANCE ? pick(longRings) : ringOf[below(count)];
}

/** Move part of a divisible debt from one instalment to another. */
function apportion(allowance) {
  const instalments = pick(split), giver = pick(instalments), taker = pick(instalments);
  const amount = Math.min(amounts[giver], Math.ceil(20000 * random() ** 3));
  if (giver === taker || amount === 0) return;
  const fees = instalment_fee * ((amounts[taker] === 0) - (amounts[giver] === amount));
  amounts[giver] -= amount;
  amounts[taker] += amount;
  touch(debtors[giver]);
  touch(creditors[giver]);
  if (conclude(allowance - fees)) return;
  amounts[giver] += amount;
  amounts[taker] -= amount;
}

/** Improve the tour with so many moves. */
function anneal(moves) {
  for (let stage = 0; stage < STAGES; stage++) {
    const progress = stage / STAGES, isFree = progress > FREE_FROM;
    const temperature = HOT * (COLD / HOT) ** progress * Math.min(1, 10 * (1 - progress));
    const fine = FIRST_FINE * (LAST_FINE / FIRST_FINE) ** progress;
    const cohesion = isFree ? 0 : COHESION * temperature;
    soften(Math.min(1, (1 - progress) / (1 - FREE_FROM)), isFree ? 0 : PRESSURE);
    reprice();
    const troubled = [...ringsBeyondLines(), ...ringsOutOfTurn(), ...ringsOutOfTurn()];
    for (let move = 0; move < moves / STAGES; move++) {
      const allowance = -temperature * Math.log(random()), kind = random();
      if (kind < 0.05 && split.length > 0) {
        apportion(allowance);
        continue;
      }
      const isDelay = kind < (isFree ? FREE_DELAYS : DELAYS);
      const isMade = isDelay ? delay(drawPayment()) : rehost(drawRing(troubled), DEPTH, -1);
      if (isMade && trial.early > 0.5 && random() < DRAG_CHANCE) drag();
      conclude(isMade ? allowance - fine * trial.early - cohesion * trial.broken : -Infinity);
    }
  }
}

module.exports = { anneal };
