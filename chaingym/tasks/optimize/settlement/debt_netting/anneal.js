// Anneals the schedule. Its moves keep rings whole where they can, since a ring that is broken needs far more credit.

const { problem, random } = require("../search.js");
const { accounts, paymentsOf, paymentOf, add, remove, soften, accept } = require("./schedule.js");
const { debts, largest_round, instalment_fee } = problem;

const HOT = 1.5, COLD = 0.04; // in dollars
const COHESION = 3; // what a new block costs, as a multiple of the temperature
const TICK = 2 ** -30; // Times are multiples of it but for a block's steps, so that moving a block is exact.

const divisible = paymentsOf.filter((_, id) => debts[id].divisible);
const busy = () => accounts.filter((account) => account.payments.length > 0);
const pick = (list) => list[Math.floor(random() * list.length)];
const roundOf = (payment) => payment.block.filter((other) => other.time === payment.time);
const neighbourOf = (payment) => pick((random() < 0.5 ? payment.debtor : payment.creditor).payments);

/** Draw a time, which is often near the given one. */
function timeNear(time) {
  const drawn = random() < 0.3 ? random() : Math.abs(time + (random() - 0.5) * 0.3);
  return Math.floor(Math.min(drawn, 2 - drawn) / TICK) * TICK;
}

/** Move a payment's whole block to another time. */
function shift({ block, time }, allowance) {
  const change = timeNear(time) - Math.floor(time / TICK) * TICK;
  for (const payment of block) payment.time += change;
  if (!accept(block, allowance)) for (const payment of block) payment.time -= change;
}

/** Give payments other times and blocks, as a list of [payment, time, block] says. */
function transfer(changes, allowance) {
  const payments = changes.map(([payment]) => payment);
  const times = payments.map((payment) => payment.time);
  for (const [payment, time] of changes) payment.time = time;
  if (!accept(payments, allowance)) return payments.forEach((payment, i) => (payment.time = times[i]));
  for (const [payment, , block] of changes) {
    remove(payment);
    payment.block = block;
    add(payment);
  }
}

/** Move a payment into a neighbour's round, or into a round of its own. */
function regroup(payment, allowance, temperature) {
  const other = neighbourOf(payment);
  const joins = random() < 0.5 && roundOf(other).length < largest_round;
  const newBlocks = (joins ? 0 : 1) - (payment.block.length === 1 ? 1 : 0);
  const change = joins ? [payment, other.time, other.block] : [payment, timeNear(payment.time), []];
  transfer([change], allowance - COHESION * temperature * newBlocks);
}

/** Return the chain of payments that follows one in its round. */
function chainFrom(payment, round) {
  const chain = [];
  for (let next = payment; next && !chain.includes(next); next = round.find((other) => other.debtor === next.creditor)) {
    chain.push(next);
  }
  return chain;
}

/** Let two rounds exchange their routes between two members that both visit. */
function cross(first, allowance) {
  const second = pick(first.debtor.payments);
  if (second.debtor !== first.debtor || second.time === first.time) return;
  if (Math.abs(first.amount - second.amount) > 0.3 * first.amount) return;
  const rounds = [roundOf(first), roundOf(second)];
  const chains = [chainFrom(first, rounds[0]), chainFrom(second, rounds[1])];
  const meeting = chains[0].find(({ creditor }) => chains[1].some((other) => other.creditor === creditor));
  if (!meeting) return;
  const routes = chains.map((chain) => chain.slice(0, 1 + chain.findIndex((each) => each.creditor === meeting.creditor)));
  const growth = routes[1].length - routes[0].length;
  if (rounds[0].length + growth > largest_round || rounds[1].length - growth > largest_round) return;
  const to = ({ time, block }) => (payment) => [payment, time, block];
  transfer([...routes[0].map(to(second)), ...routes[1].map(to(first))], allowance);
}

/** Move part of a divisible debt from one instalment to another, which may be new. */
function apportion(allowance) {
  const instalments = pick(divisible);
  const giver = pick(instalments);
  let taker = pick(instalments);
  const isNew = taker === giver;
  if (isNew && instalments.length >= 5) return;
  const amount = !isNew && random() < 0.1 ? giver.amount : Math.ceil(Math.min(giver.amount, 30000) * random() ** 2);
  if (amount === 0) return;
  if (isNew) add((taker = paymentOf(giver.id, 0, timeNear(giver.time), [])));
  giver.amount -= amount;
  taker.amount += amount;
  const fees = instalment_fee * ((isNew ? 1 : 0) - (giver.amount === 0 ? 1 : 0));
  if (!accept([taker], allowance - fees)) {
    giver.amount += amount;
    taker.amount -= amount;
  }
  for (const payment of [giver, taker]) if (payment.amount === 0) remove(payment);
}

/** Improve the schedule with so many moves. */
function anneal(moves) {
  const members = busy();
  const stages = 200;
  for (let stage = 0; stage < stages; stage++) {
    const temperature = HOT * (COLD / HOT) ** (stage / stages);
    soften(Math.max(0, 1 - (1.2 * stage) / stages));
    for (let move = 0; move < moves / stages; move++) {
      const payment = pick(pick(members).payments);
      const allowance = -temperature * Math.log(random());
      const kind = random();
      if (kind < 0.45) shift(payment, allowance);
      else if (kind < 0.65) apportion(allowance);
      else if (kind < 0.85) regroup(payment, allowance, temperature);
      else cross(payment, allowance);
    }
  }
}

module.exports = { anneal };
