// A ring that is not netted needs its whole amount at the member where it starts. The money is a hub's credit, or that
// of a larger ring that pauses there. This chooses the hubs, and weighs each ring's sources of money.

const { problem, random } = require("../search.js");
const { count, amounts, debtors, creditors, tokens, ringOf, starts, netted } = require("./tour.js");
const { members, collateral_percent } = problem;

const SHORTLIST = 20; // how many of the members with the cheapest credit may be hubs
const NESTING = 3; // in dollars, since rings that move together are harder to schedule
const TOLERANCE = 15; // in dollars. A source that costs this much more is drawn e times less often.
const OWN = -1; // the receipt of a source that is the member's own credit

const all = [...Array(count).keys()];
const rings = [...Array(starts.length - 1).keys()].sort((a, b) => amounts[starts[b]] - amounts[starts[a]]);
const rates = Float64Array.from(members, (member) => member.credit_bps / 1e4);
const receiptsOf = members.map((_, member) => all.filter((payment) => creditors[payment] === member));

/** Return the ways to start a ring with one of its payments, each with what the debtor's own credit for it costs. */
function sourcesFor(lead) {
  const member = debtors[lead], sources = [{ lead, receipt: OWN, cost: rates[member] * amounts[lead] }];
  for (const receipt of receiptsOf[member]) {
    const worth = amounts[receipt] * (tokens[receipt] === tokens[lead] ? 1 : collateral_percent / 100);
    const cost = NESTING + rates[member] * Math.max(0, amounts[lead] - worth);
    if (ringOf[receipt] !== ringOf[lead]) sources.push({ lead, receipt, cost });
  }
  return sources;
}

const sourcesOf = rings.map(() => []);
for (const payment of all) sourcesOf[ringOf[payment]].push(...sourcesFor(payment));

/** Return what a source costs with these hubs, given what the money of each ring costs. */
function priceOf({ lead, receipt, cost }, hubs, prices) {
  if (receipt !== OWN) return cost + prices[ringOf[receipt]];
  return hubs.includes(debtors[lead]) ? 0 : cost;
}

/** Return what the cheapest money for each ring costs with these hubs. */
function pricesWith(hubs) {
  const prices = new Float64Array(rings.length).fill(Infinity);
  for (let pass = 0; pass < 3; pass++) {
    for (const ring of rings) {
      for (const source of sourcesOf[ring]) prices[ring] = Math.min(prices[ring], priceOf(source, hubs, prices));
    }
  }
  return prices;
}

const longRings = rings.filter((ring) => !netted[ring]);
const hubLine = amounts[starts[longRings[0] ?? rings[0]]];

/** Return the two hubs whose lines, with the money for the long rings, cost the least. */
function chooseHubs() {
  const shortlist = [...members.keys()].sort((a, b) => rates[a] - rates[b]).slice(0, SHORTLIST);
  const choices = shortlist.flatMap((first, i) => shortlist.slice(0, i).map((second) => [first, second]));
  const costOf = (some) => {
    const prices = pricesWith(some), lines = some.reduce((sum, hub) => sum + rates[hub] * hubLine, 0);
    return longRings.reduce((sum, ring) => sum + prices[ring], lines);
  };
  return choices.map((some) => ({ some, cost: costOf(some) })).sort((a, b) => a.cost - b.cost)[0].some;
}

const hubs = chooseHubs();
const prices = pricesWith(hubs);
// Each ring's sources, of which the better are listed more often.
const urns = sourcesOf.map((sources, ring) =>
  sources.flatMap((source) => {
    const copies = 20 * Math.exp((prices[ring] - priceOf(source, hubs, prices)) / TOLERANCE);
    return Array(Math.floor(copies + 0.9)).fill(source);
  }),
);

/** Draw a source for a ring: the payment to `lead` with, and the `receipt` that pays for it. */
const drawSource = (ring) => urns[ring][Math.floor(random() * urns[ring].length)];

module.exports = { OWN, rates, hubs, hubLine, longRings, drawSource };
