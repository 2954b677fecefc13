// Prices each member's credit along the tour. Early in the search the price is softened, so that it has a slope, and
// the hubs have a free line, so that the others learn to draw on them.

const { members, collateral_percent } = require("../search.js").problem;
const { rates, hubs, hubLine } = require("./funding.js");
const { count, amounts, debtors, creditors, tokens, ringOf, netted, times } = require("./tour.js");

const COLLATERAL = collateral_percent / 100;
const HUB_LINE = 1.15; // as a multiple of the largest long ring's amount
const HUB_SOFTNESS = 0.1; // A hub is meant to reach its peak often.
const HUB_PRESSURE = 2; // as a multiple of the pressure on the others
const SMALL_LINE = 15000; // in dollars. Others are pressed to stay within it.

const all = [...Array(count).keys()];
const paymentsOf = members.map((_, member) => all.filter((payment) => debtors[payment] === member));
const receiptsOf = members.map((_, member) => all.filter((payment) => creditors[payment] === member));
// An event is twice a payment, plus 1 if the member receives it.
const eventsOf = members.map((_, member) =>
  Int32Array.from([...paymentsOf[member].map((p) => 2 * p), ...receiptsOf[member].map((p) => 2 * p + 1)]),
);

const isHub = Uint8Array.from(members, (_, member) => +hubs.includes(member));

const settings = { softness: 0.5, pressure: 0.5, freeLine: 0.5 };
const balances = new Int32Array(3);

/** Set how far a member's other exposures count beside its highest, and how hard it is pressed to use the hubs. */
function soften(softness, pressure) {
  Object.assign(settings, { softness, pressure, freeLine: pressure > 0 ? HUB_LINE * hubLine : 0 });
}

function sortByTime(events) {
  let latest = 0;
  for (let i = 0; i < events.length; i++) {
    const event = events[i], time = times[event >> 1];
    if (time >= latest) {
      latest = time;
      continue;
    }
    let j = i;
    for (; j > 0 && times[events[j - 1] >> 1] > time; j--) events[j] = events[j - 1];
    events[j] = event;
  }
}

/** Return the softened cost of a member's credit. */
function costOf(member) {
  const events = eventsOf[member], line = isHub[member] ? settings.freeLine : SMALL_LINE;
  sortByTime(events);
  balances[0] = balances[1] = balances[2] = 0;
  let net = 0, overdrafts = 0, peak = 0, powers = 0, overruns = 0;
  for (let i = 0; i < events.length; i++) {
    const payment = events[i] >> 1, change = (2 * (events[i] & 1) - 1) * amounts[payment];
    const before = balances[tokens[payment]], after = before + change;
    balances[tokens[payment]] = after;
    net += change;
    overdrafts += (before & (before >> 31)) - (after & (after >> 31));
    const exposure = (1 - COLLATERAL) * overdrafts - COLLATERAL * net;
    if (exposure <= 0) continue;
    const ring = ringOf[payment];
    if (netted[ring] && i + 1 < events.length && ringOf[events[i + 1] >> 1] === ring) continue;
    powers += exposure * exposure * exposure * exposure;
    if (exposure > peak) peak = exposure;
    if (exposure > line) overruns += exposure - line;
  }
  const pressed = settings.pressure * overruns;
  if (isHub[member] && line > 0) return rates[member] * Math.max(0, peak - line) + HUB_PRESSURE * pressed;
  const softness = settings.softness * (isHub[member] ? HUB_SOFTNESS : 1);
  return rates[member] * (peak + softness * (Math.sqrt(Math.sqrt(powers)) - peak)) + pressed;
}

/** Return the rings that are open while their members' exposures are far beyond their lines. */
function ringsBeyondLines() {
  return eventsOf.flatMap((events, member) => {
    const line = isHub[member] ? HUB_LINE * hubLine : 2 * SMALL_LINE, rings = [];
    let net = 0;
    sortByTime(events);
    for (const event of events) {
      net += (event & 1 ? 1 : -1) * amounts[event >> 1];
      if (-net > line && !netted[ringOf[event >> 1]]) rings.push(ringOf[event >> 1]);
    }
    return rings;
  });
}

module.exports = { ringsBeyondLines, isHub, eventsOf, soften, costOf };
