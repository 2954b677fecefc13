// Lists the routes along which value can be sent. A route has the pairs that are its `legs`, the index of each token
// that it `stops` at, and `signs` that are 1 where a leg is entered at its first token and -1 otherwise.

const { random } = require("../search.js");
const { tokens } = require("./batch.js");

const LONGEST_CYCLE = 8;
const LONGEST_PATH = 4;
const CYCLE_THINNING = 0.5; // Long routes are many and seldom help, so each further leg keeps only this share.
const PATH_THINNING = 0.4;

const cycles = [], paths = [];

function routeOf(stops, legs) {
  return { stops, legs, signs: legs.map((leg, i) => (leg.first.index === stops[i] ? 1 : -1)) };
}

/** Record some of the routes that begin with these stops and legs. */
function explore(stops, legs) {
  const token = tokens[stops.at(-1)];
  for (const pair of token.pairs) {
    if (pair === legs.at(-1)) continue;
    const next = (pair.first === token ? pair.second : pair.first).index;
    const longer = [[...stops, next], [...legs, pair]], length = legs.length + 1;
    if (next === stops[0] && random() < CYCLE_THINNING ** (length - 4)) cycles.push(routeOf(...longer));
    if (stops.includes(next)) continue;
    if (length <= LONGEST_PATH && random() < PATH_THINNING ** (length - 2)) paths.push(routeOf(...longer));
    if (length < LONGEST_CYCLE) explore(...longer);
  }
}

for (const token of tokens) explore([token.index], []);

const drawCycle = () => cycles[Math.floor(random() * cycles.length)];
const drawPath = () => paths[Math.floor(random() * paths.length)];

module.exports = { LONGEST_CYCLE, drawCycle, drawPath };
