// Models what the tokens' excesses cost once the prices, the partial fills and the pools have absorbed them.
// A model prices the imbalances r at r' stiffness r. They are its `offsets` plus what each pair's option leaves.

const { tokens, pairs, snapshot } = require("./batch.js");
const { FREE_EXCESS, partials, excesses, claims, claimSlopes } = require("./cost.js");
const { diagonal, dot, inverse } = require("./matrix.js");
const { sharesOf, apply } = require("./options.js");
const { SHARP } = require("./prices.js");

const RANGE_USD = 12; // what the model charges for moving a partial fill to the end of its range

/** Add a multiple of what an option leaves to the imbalances. */
function addFlows(imbalances, pair, option, factor) {
  imbalances[pair.first.index] += factor * option.first;
  imbalances[pair.second.index] += factor * option.second;
}

/** Return the model around the present prices and fills. Prices give way `softness` times as easily as they seem to. */
function strain(blur, softness) {
  const undo = snapshot();
  for (const pair of pairs) if (pair.option) apply(pair, pair.option);
  claims(SHARP);
  const { hessian, leverage } = claimSlopes(2 * blur), { gradient } = claimSlopes(blur);
  undo();
  const freedom = inverse(hessian);
  const moved = leverage.map((row) => Float64Array.from(freedom, (column) => softness * dot(row, column)));
  const give = diagonal(tokens.map((token) => token.depth));
  give.forEach((row, i) => leverage.forEach((other, j) => (row[j] += 2 * dot(moved[i], other))));
  for (const order of partials) {
    const sell = order.sell.index, buy = order.buy.index;
    const range = (order.gives / sharesOf(order).length / 2) ** 2 / RANGE_USD;
    give[sell][sell] += range;
    give[buy][buy] += range;
    give[sell][buy] -= range;
    give[buy][sell] -= range;
  }
  const offsets = excesses.map((excess, i) => excess - FREE_EXCESS * tokens[i].depth - dot(moved[i], gradient));
  for (const pair of pairs) if (pair.option) addFlows(offsets, pair, pair.option, -1);
  return { stiffness: inverse(give), offsets };
}

/** Return the imbalances if each pair takes the option that `optionOf` gives it, which may be none. */
function imbalancesOf({ offsets }, optionOf) {
  const imbalances = offsets.slice();
  for (const pair of pairs) if (optionOf(pair)) addFlows(imbalances, pair, optionOf(pair), 1);
  return imbalances;
}

/** Return the model's cost after some changes, which map pairs to options. */
function estimate(model, changes) {
  const optionOf = (pair) => changes.get(pair) ?? pair.option, imbalances = imbalancesOf(model, optionOf);
  const strained = model.stiffness.reduce((sum, row, i) => sum + imbalances[i] * dot(row, imbalances), 0);
  return pairs.reduce((sum, pair) => sum + optionOf(pair).cost, strained);
}

/**
 * Return the model of some tokens alone, when the `open` pairs among them have no option and the others keep theirs.
 * The imbalances z, which begin at `start`, cost z' inverse(give) z and a constant.
 */
function restrict(model, members, open) {
  const imbalances = imbalancesOf(model, (pair) => !open.includes(pair) && pair.option);
  const rows = members.map((token) => model.stiffness[token.index]);
  const give = inverse(rows.map((row) => Float64Array.from(members, (token) => row[token.index])));
  const pulls = Float64Array.from(rows, (row) => dot(row, imbalances));
  return { give, start: Float64Array.from(give, (row) => dot(row, pulls)) };
}

module.exports = { strain, estimate, restrict };
