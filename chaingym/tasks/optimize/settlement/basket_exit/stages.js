// Orders the tokens, so that most can be settled one at a time.
//
// A token's stage has the dealers who take it and no token of an earlier stage, so nothing later disturbs it. The last
// tokens would have no dealers. They are the core, which is settled as a whole by the dealers who take nothing else.

const { problem, random } = require("../search.js");
const { position, dealers } = require("./book.js");

const TRIALS = 150 * position.length;
const HOT = 2;
const CORE_DEALERS = 1.75; // the best number for each token of the core
const STAGE_DEALERS = 1.3; // the fewest for each other token

const tokens = Array.from(position.keys()).slice(1);
const takers = Array.from(position.keys(), (token) => dealers.filter((dealer) => dealer.tokens.includes(token)));

/** Return a token's dealers whose other tokens are all marked as inside. */
function takersWithin(token, inside) {
  return takers[token].filter((dealer) => dealer.tokens.every((other) => other === token || inside[other]));
}

/** Return the logarithm of the number of ways to give these dealers lots. */
const freedom = (own) => own.reduce((sum, { most }) => sum + Math.log(most + 1), 0);

/** Return marks for `size` tokens that hold many dealers' whole baskets, by annealing. */
function denseCore(size) {
  const ranked = tokens.toSorted((a, b) => takers[b].length - takers[a].length);
  const inside = new Uint8Array(position.length);
  for (const token of ranked.slice(0, size)) inside[token] = 1;
  for (let trial = 0; trial < TRIALS && size < tokens.length; trial++) {
    const i = Math.floor(random() * size), j = size + Math.floor(random() * (tokens.length - size));
    inside[ranked[i]] = 0;
    const gain = freedom(takersWithin(ranked[j], inside)) - freedom(takersWithin(ranked[i], inside));
    if (gain > HOT * (1 - trial / TRIALS) * Math.log(random())) [ranked[i], ranked[j]] = [ranked[j], ranked[i]];
    inside[ranked[i]] = 1;
  }
  return inside;
}

/** Return the dealers of a core of `size` tokens, and the stages of the other tokens, in the order of settlement. */
function arrange(size) {
  const inside = denseCore(size), stages = [];
  const core = dealers.filter((dealer) => dealer.tokens.every((token) => inside[token]));
  while (size + stages.length < tokens.length) {
    const outside = tokens.filter((token) => !inside[token]);
    const options = outside.map((token) => ({ token, own: takersWithin(token, inside) }));
    const stage = options.reduce((a, b) => (freedom(b.own) > freedom(a.own) ? b : a));
    inside[stage.token] = 1;
    stages.unshift(stage);
  }
  return { core, stages };
}

/** Return the `count` arrangements with the best number of core dealers, of those that leave the stages enough. */
function arrangements(count) {
  const found = [];
  for (let size = Math.ceil(tokens.length / 5); size < tokens.length; size++) {
    const { core, stages } = arrange(size);
    if (core.length + STAGE_DEALERS * stages.length > problem.max_dealers) break;
    if (core.length >= size) found.push({ core, stages, misfit: Math.abs(core.length / size - CORE_DEALERS) });
  }
  return found.sort((a, b) => a.misfit - b.misfit).slice(0, count);
}

module.exports = { arrangements };
