// Anneals each pair's option at one temperature, with the tokens' excesses priced by a quadratic model.
// A move sends value along a cycle or a path of pairs, each of which takes the option that best passes it on.

const { random } = require("../search.js");
const { pairs } = require("./batch.js");
const { addTo } = require("./matrix.js");
const { LEADS, menuOf, binOf } = require("./menus.js");
const { optionsOf, presentOption, apply } = require("./options.js");
const { LONGEST_CYCLE, drawCycle, drawPath } = require("./routes.js");

const CYCLE_CHANCE = 0.5;
const YIELD = 0.3; // how far a pair gives way to the pull of its tokens
const REACH = 6; // how much a path is sent, as a multiple of what the temperature allows a pair to miss by
const SMALLEST_TURN = 300; // in dollars, since less is not worth a cycle
const HOPELESS = 100; // in dollars

const noise = Float64Array.from({ length: 4096 + LEADS }, () => Math.log(-Math.log(random())));
const scores = new Float64Array(LEADS);
const changes = new Float64Array(LONGEST_CYCLE + 1);
const chosen = [];

/** Return the flow that a pair's two tokens would rather it had. */
function aimOf({ option, first, second, menu }, pulls) {
  return option.first - (YIELD * (pulls[first.index] - pulls[second.index])) / menu.stiffness;
}

/** Return the option of a pair that is best for a flow. */
const optionFor = ({ menu }, flow) => menu.options[binOf(flow - menu.centre)];

/** Choose a new option for a cycle's first pair, by trying its cheapest ones against the other pairs' menus. */
function leadOfCycle({ legs, signs }, pulls, temperature) {
  const { leads, leadFlows, leadCosts } = legs[0].menu;
  const present = legs[0].option.first, offset = Math.floor(random() * (noise.length - LEADS));
  for (let i = 0; i < leads.length; i++) scores[i] = leadCosts[i] + temperature * noise[offset + i];
  for (let leg = 1; leg < legs.length; leg++) {
    const { costs, centre } = legs[leg].menu;
    const sign = signs[0] * signs[leg], base = aimOf(legs[leg], pulls) - sign * present - centre;
    for (let i = 0; i < leads.length; i++) scores[i] += costs[binOf(base + sign * leadFlows[i])];
  }
  let best = 0, least = Infinity;
  for (let i = 0; i < leads.length; i++) {
    if (scores[i] >= least || Math.abs(leadFlows[i] - present) < SMALLEST_TURN) continue;
    least = scores[i];
    best = i;
  }
  return leads[best];
}

/** Choose an option near the present one for a path's first pair. */
function leadOfPath({ legs }, pulls, temperature) {
  const reach = REACH * Math.sqrt(temperature / legs[0].menu.stiffness);
  return optionFor(legs[0], aimOf(legs[0], pulls) + reach * (random() - random()));
}

/** Give a route's first pair the option `lead` and let the others follow, if Metropolis's rule accepts the cost. */
function attempt({ legs, signs, stops }, lead, { matrix, pulls }, temperature) {
  if (lead === legs[0].option) return;
  const amount = signs[0] * (lead.first - legs[0].option.first);
  let cost = 0;
  changes[0] = 0;
  for (let leg = 0; leg < legs.length; leg++) {
    const pair = legs[leg], old = pair.option, isForward = signs[leg] > 0;
    const option = leg === 0 ? lead : optionFor(pair, aimOf(pair, pulls) + (signs[leg] * (amount - changes[leg])) / 2);
    cost += option.cost - old.cost;
    chosen[leg] = option;
    changes[leg] += isForward ? option.first - old.first : option.second - old.second;
    changes[leg + 1] = isForward ? option.second - old.second : option.first - old.first;
  }
  if (cost > HOPELESS) return;
  for (let i = 0; i < stops.length; i++) {
    const row = matrix[stops[i]];
    let pull = pulls[stops[i]] + (row[stops[i]] * changes[i]) / 2;
    for (let j = 0; j < i; j++) pull += row[stops[j]] * changes[j];
    cost += 2 * pull * changes[i];
  }
  if (cost >= -temperature * Math.log(random())) return;
  for (let leg = 0; leg < legs.length; leg++) legs[leg].option = chosen[leg];
  for (let i = 0; i < stops.length; i++) addTo(pulls, changes[i], matrix[stops[i]]);
}

/** Change the fills with so many moves. `model` is what `strain` returns, and is used up. */
function anneal(model, temperature, moves) {
  const { matrix, pulls } = model;
  for (const pair of pairs) {
    const a = pair.first.index, b = pair.second.index;
    pair.menu = menuOf(optionsOf(pair), matrix[a][a] + matrix[b][b] - 2 * matrix[a][b]);
    pair.option = presentOption(pair);
  }
  for (let move = 0; move < moves; move++) {
    const cycle = random() < CYCLE_CHANCE && drawCycle();
    const route = cycle || drawPath();
    const lead = cycle ? leadOfCycle(route, pulls, temperature) : leadOfPath(route, pulls, temperature);
    attempt(route, lead, model, temperature);
  }
  for (const pair of pairs) apply(pair.option);
}

module.exports = { anneal };
