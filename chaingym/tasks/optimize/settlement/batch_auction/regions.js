// Draws regions of the graph of pairs, and orders their pairs so that few tokens are half settled at any time.

const { random } = require("../search.js");
const { tokens, across } = require("./batch.js");

const HEAT = 0.5; // the first temperature of a line's annealing, as a share of one gap's crowding

/** Return the tokens of some pairs. */
const tokensOf = (pairs) => [...new Set(pairs.flatMap((pair) => [pair.first, pair.second]))];

/** Return the pairs of a close-knit region of about this many. */
function drawRegion(size) {
  const inside = new Set([tokens[Math.floor(random() * tokens.length)]]), region = [];
  const linksOf = (token) => token.pairs.filter((pair) => inside.has(across(pair, token)));
  while (region.length < size) {
    const around = tokens.filter((token) => !inside.has(token) && linksOf(token).length > 0);
    if (around.length === 0) break;
    const appeals = around.map((token) => linksOf(token).length + 1.5 * random());
    const next = around[appeals.indexOf(Math.max(...appeals))];
    region.push(...linksOf(next));
    inside.add(next);
  }
  return region;
}

/** Return the groups of these tokens that a set of pairs connects. */
function groupsOf(members, links) {
  const seen = new Set(), groups = [];
  for (const root of members) {
    if (seen.has(root)) continue;
    const group = new Set([root]);
    for (const token of group) {
      seen.add(token);
      for (const pair of token.pairs) if (links.has(pair)) group.add(across(pair, token));
    }
    groups.push([...group]);
  }
  return groups;
}

/** Return the pairs of a set that are on no cycle. The imbalance on one side of such a pair decides its flow. */
function bridgesOf(links) {
  const depths = new Map(), bridges = [];
  function highest(token, entry, depth) {
    if (depths.has(token)) return depths.get(token);
    depths.set(token, depth);
    let reached = depth;
    for (const pair of token.pairs) {
      if (pair !== entry && links.has(pair)) reached = Math.min(reached, highest(across(pair, token), pair, depth + 1));
    }
    if (entry && reached === depth) bridges.push(entry);
    return reached;
  }
  for (const pair of links) highest(pair.first, null, 0);
  return bridges;
}

/** Return how crowded a line of tokens is: a sum over its gaps, which grows fast with the tokens that reach across. */
function crowding(line, neighbours, places, ends) {
  for (let i = 0; i < line.length; i++) places[line[i]] = i;
  ends.fill(0);
  let sum = 0;
  for (let i = 0, open = 0; i < line.length; i++) {
    const around = neighbours[line[i]];
    let last = i;
    for (let k = 0; k < around.length; k++) if (places[around[k]] > last) last = places[around[k]];
    ends[last]++;
    open += 1 - ends[i];
    sum += open * open * open;
  }
  return sum;
}

/** Return a region's tokens in a line that is not crowded, found by annealing with so many moves for each. */
function lineOf(region, moves) {
  const members = groupsOf(tokensOf(region), new Set(region)).flat();
  const linked = (token) => token.pairs.filter((pair) => region.includes(pair));
  const neighbours = members.map((token) => linked(token).map((pair) => members.indexOf(across(pair, token))));
  const line = Int32Array.from(members.keys()), places = line.slice(), ends = line.slice();
  function shift(from, to) {
    const member = line[from];
    if (from < to) line.copyWithin(from, from + 1, to + 1);
    else line.copyWithin(to + 1, to, from);
    line[to] = member;
  }
  let present = Infinity;
  for (let move = moves * line.length; move > 0; move--) {
    const from = Math.floor(random() * line.length), around = neighbours[line[from]];
    const to = line.indexOf(around[Math.floor(random() * around.length)]);
    shift(from, to);
    const next = crowding(line, neighbours, places, ends), heat = (HEAT * move) / (moves * line.length ** 2);
    if (Math.log(next / present) < -heat * Math.log(random())) present = next;
    else shift(to, from);
  }
  return Array.from(line, (member) => members[member]);
}

/** Return a region's pairs in the order of a line of its tokens, but each bridge as soon as it is one. */
function orderOf(region, moves) {
  const line = lineOf(region, moves), left = new Set(region), order = bridgesOf(left);
  for (const pair of order) left.delete(pair);
  const rankOf = ({ first, second }) => {
    const places = [line.indexOf(first), line.indexOf(second)];
    return Math.max(...places) * line.length + Math.min(...places);
  };
  for (const next of [...region].sort((a, b) => rankOf(a) - rankOf(b))) {
    if (!left.delete(next)) continue;
    order.push(next);
    for (const pair of bridgesOf(left)) {
      left.delete(pair);
      order.push(pair);
    }
  }
  return order;
}

module.exports = { tokensOf, drawRegion, groupsOf, orderOf };
