// A schedule gives each payment a time from 0 to 1. Payments with the same time are a round. It prices changes quickly.

const { problem, random } = require("../search.js");
const { members, debts, collateral_percent, instalment_fee, largest_round } = problem;

const STEP = 2 ** -40; // the time between the rounds of a block
const HAIRCUT = 1 - collateral_percent / 100;

const paymentsOf = debts.map(() => []);
const waitersOf = debts.map((_, id) => [...debts.keys()].filter((other) => debts[other].waits_for === id));
const accounts = members.map(({ credit_bps }) => ({ rate: credit_bps / 1e4, payments: [], cost: 0.5, trial: 0.5 }));
const balances = new Float64Array(3);
let softness = 0;

/** Return a payment that is not yet in the schedule. Its `block` lists the payments that move with it. */
function paymentOf(id, amount, time, block) {
  const { debtor, creditor, token } = debts[id];
  return { id, amount, time, block, token, debtor: accounts[debtor], creditor: accounts[creditor] };
}

const listsOf = (payment) => [payment.block, paymentsOf[payment.id], payment.debtor.payments, payment.creditor.payments];

/** Put a payment in the schedule. */
function add(payment) {
  for (const list of listsOf(payment)) list.push(payment);
}

/** Take a payment out of the schedule. */
function remove(payment) {
  for (const list of listsOf(payment)) list.splice(list.indexOf(payment), 1);
}

/** Return the cost of a member's credit. Softness mixes in its other exposures, so that lowering them is a gain too. */
function costOf(account) {
  const { payments } = account;
  for (let i = 1; i < payments.length; i++) {
    const payment = payments[i];
    let j = i;
    for (; j > 0 && payments[j - 1].time > payment.time; j--) payments[j] = payments[j - 1];
    if (j < i) payments[j] = payment;
  }
  balances[0] = balances[1] = balances[2] = 0;
  let exposure = 0, peak = 0, powers = 0;
  for (let i = 0; i < payments.length; i++) {
    const payment = payments[i];
    const before = balances[payment.token];
    const after = payment.debtor === account ? before - payment.amount : before + payment.amount;
    balances[payment.token] = after;
    exposure += (1 - HAIRCUT / 2) * (before - after) + (HAIRCUT / 2) * (Math.abs(after) - Math.abs(before));
    if (exposure > 0 && (i + 1 === payments.length || payments[i + 1].time !== payment.time)) {
      powers += exposure * exposure * exposure * exposure;
      if (exposure > peak) peak = exposure;
    }
  }
  return account.rate * (peak + softness * (Math.sqrt(Math.sqrt(powers)) - peak));
}

/** Set the softness, from 0 to 1, and return the schedule's cost with it. */
function soften(value) {
  softness = value;
  for (const account of accounts) account.cost = costOf(account);
  const instalments = paymentsOf.flat().length - debts.length;
  return accounts.reduce((total, account) => total + account.cost, instalments * instalment_fee);
}

/** Tell whether a payment is after the debt that it waits for, and before those that wait for it. */
function isInTurn({ id, time }) {
  const awaited = debts[id].waits_for;
  if (awaited >= 0) for (const other of paymentsOf[awaited]) if (other.time > time) return false;
  for (const waiter of waitersOf[id]) for (const other of paymentsOf[waiter]) if (other.time < time) return false;
  return true;
}

const touched = [];

/** Tell whether the changes just made to these payments are valid and cost at most `allowance`. If not, undo them. */
function accept(payments, allowance) {
  if (!payments.every(isInTurn)) return false;
  let count = 0;
  for (const { debtor, creditor } of payments) debtor.trial = creditor.trial = -1;
  for (const { debtor, creditor } of payments) {
    for (let side = 0; side < 2; side++) {
      const account = side ? creditor : debtor;
      if (account.trial >= 0) continue;
      account.trial = costOf(account);
      allowance -= account.trial - account.cost;
      touched[count++] = account;
    }
  }
  if (allowance < 0) return false;
  for (let i = 0; i < count; i++) touched[i].cost = touched[i].trial;
  return true;
}

/** Return the smallest payment that is awaited on a cycle of blocks, each of which waits for the next. */
function deadlock(block, blockerOf) {
  const blockers = [];
  for (let blocker = blockerOf(block); !blockers.includes(blocker); blocker = blockerOf(blocker.block)) {
    blockers.push(blocker);
  }
  const cycle = blockers.slice(blockers.indexOf(blockerOf(blockers.at(-1).block)));
  return cycle.filter(({ block }) => block.length > 1).sort((a, b) => a.amount - b.amount)[0];
}

/** Fill the schedule with blocks of rounds, in a random order that lets no debt be paid too early. */
function start(blocks) {
  const waiting = new Set();
  for (const rounds of blocks) {
    const block = [];
    rounds.forEach((round, step) => round.forEach(({ id, amount }) => add(paymentOf(id, amount, step * STEP, block))));
    waiting.add(block);
  }
  const blocksOf = (payment) => (other) => (other.block === payment.block ? other.time > payment.time : waiting.has(other.block));
  const blockerOf = (block) => block.map((payment) => paymentsOf[debts[payment.id].waits_for]?.find(blocksOf(payment))).find(Boolean);
  const order = [];
  while (waiting.size > 0) {
    const ready = [...waiting].filter((block) => !blockerOf(block));
    if (ready.length > 0) {
      order.push(ready[Math.floor(random() * ready.length)]);
      waiting.delete(order.at(-1));
      continue;
    }
    const payment = deadlock([...waiting][0], blockerOf);
    remove(payment);
    add(Object.assign(payment, { block: [] }));
    waiting.add(payment.block);
  }
  order.forEach((block, place) => {
    const time = Math.round((2 ** 20 * (place + 0.5)) / order.length) / 2 ** 20;
    for (const payment of block) payment.time += time;
  });
}

/** Return the schedule as a plan. */
function plan() {
  const payments = paymentsOf.flat().sort((a, b) => a.time - b.time || a.id - b.id);
  let netted = 0;
  return payments.map(({ id, amount, time }, i) => {
    netted = time === payments[i - 1]?.time ? (netted + 1) % largest_round : 0;
    return (netted > 0 ? 1e12 : 0) + 1e7 * id + amount;
  });
}

module.exports = { accounts, paymentsOf, paymentOf, add, remove, soften, accept, start, plan };
