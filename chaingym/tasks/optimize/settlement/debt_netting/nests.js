// A ring that is too long for one round needs a member to advance its whole amount. That member can use its own credit,
// or the money of a larger ring that pauses there. Nesting rings so lets a few cheap credit lines serve them all.

const { problem, random } = require("../search.js");
const { members, debts, largest_round, collateral_percent } = problem;

const TRIES = 60;
const DEPTH = 2; // how many rings may be opened to bring money to a long one
const LARGEST_NEST = 5;
const NESTING_COST = 3; // in dollars, since rings that move together are harder to schedule

const debtorOf = (payment) => debts[payment.id].debtor;
const tokenOf = (ring) => debts[ring.payments[0].id].token;

/** Find the money for each long ring, the largest first. Return the cost, and the place of each ring that is nested. */
function fund(rings, visits) {
  const rates = members.map((member) => (member.credit_bps / 1e4) * (1 + random()));
  const lines = members.map(() => 0);
  const places = new Map();

  /** Return the cheapest way to start a ring, as a chain of places, if it costs less than `limit`. */
  function cheapest(ring, depth, limit, inner) {
    let best = null;
    for (const payment of ring.payments) {
      const member = debtorOf(payment);
      for (const { host, brought } of [{ host: null, brought: 0 }, ...visits[member]]) {
        if (host === ring || inner.includes(host)) continue;
        const worth = host && tokenOf(host) !== tokenOf(ring) ? (brought * collateral_percent) / 100 : brought;
        const need = payment.amount - worth;
        let cost = Math.max(0, need - lines[member]) * rates[member] + (host ? NESTING_COST : 0);
        if (cost >= limit) continue;
        let outer = null;
        if (places.has(host)) {
          if (places.get(host).nest.size + inner.length >= LARGEST_NEST || places.get(host).member === member) continue;
        } else if (host) {
          outer = depth > 0 && cheapest(host, depth - 1, limit - cost, [...inner, ring]);
          if (!outer || outer.member === member) continue;
          cost += outer.cost;
        }
        best = { ring, member, host, need, cost, outer };
        limit = cost;
      }
    }
    return best;
  }

  function take(place) {
    if (place.outer) take(place.outer);
    place.nest = place.host ? places.get(place.host).nest : { size: 0 };
    place.nest.size++;
    lines[place.member] = Math.max(lines[place.member], place.need);
    places.set(place.ring, place);
  }

  for (const ring of rings) {
    if (ring.payments.length > largest_round && !places.has(ring)) take(cheapest(ring, DEPTH, Infinity, []));
  }
  const credit = lines.reduce((total, line, member) => total + (line * members[member].credit_bps) / 1e4, 0);
  return { cost: credit + NESTING_COST * places.size, places };
}

/** Return the rounds that pay a ring and the rings nested in it. */
function roundsOf({ ring, member }, places) {
  const start = ring.payments.findIndex((payment) => debtorOf(payment) === member);
  const guests = [...places.values()].filter((place) => place.host === ring);
  const rounds = [[]];
  for (const payment of [...ring.payments.slice(start), ...ring.payments.slice(0, start)]) {
    for (const guest of guests) {
      if (guest.member === debtorOf(payment)) rounds.push(...roundsOf(guest, places), []);
    }
    if (rounds.at(-1).length === largest_round) rounds.push([]);
    rounds.at(-1).push(payment);
  }
  return rounds.filter((round) => round.length > 0);
}

/** Return blocks that pay the rings. A block is a list of rounds that are best played without a break. */
function nest(rings) {
  const sorted = [...rings].sort((a, b) => b.amount - a.amount);
  const visits = members.map(() => []);
  for (const host of sorted) {
    for (const { id, amount } of host.payments) visits[debts[id].creditor].push({ host, brought: amount });
  }
  const { places } = Array.from({ length: TRIES }, () => fund(sorted, visits)).sort((a, b) => a.cost - b.cost)[0];
  const nests = [...places.values()].filter((place) => !place.host).map((place) => roundsOf(place, places));
  return [...nests, ...rings.filter((ring) => !places.has(ring)).map((ring) => [ring.payments])];
}

module.exports = { nest };
