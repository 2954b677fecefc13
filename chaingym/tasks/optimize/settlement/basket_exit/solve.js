const { position, dealers, dot, addTo, whiten } = require("./book.js");
const { chooseDealers } = require("./dealers.js");
const { Lattice } = require("./lattice.js");
const { route } = require("./routes.js");
const S = { block: 30, tours: 2, width: 20000, start: 100, step: 1.4, ...JSON.parse(process.env.S ?? "{}") };

const chosen = chooseDealers(), lots = chosen.map((dealer) => whiten(dealer.lot)), target = whiten(position);
const lattice = new Lattice(chosen.length);

function attempt(scale, blocks, width) {
  const form = lots.map((a, i) => lots.map((b, j) => dot(a, b) / scale + (i === j ? 1 / chosen[i].variance : 0)));
  const pull = lots.map((lot, i) => dot(lot, target) / scale + chosen[i].mean / chosen[i].variance);
  lattice.measureBy(form);
  for (const block of blocks) { lattice.reduceBlocks(block); lattice.measureBy(form); }
  const t = process.cpuUsage().user / 1e6;
  const columns = chosen.map((_, i) => Float64Array.from(lattice.basis, (vector) => vector[i])), found = [];
  for (const point of lattice.nearPoints(pull, width)) {
    const counts = [];
    if (!chosen.every(({ most }, i) => (counts[i] = dot(columns[i], point)) >= 0 && counts[i] <= most)) continue;
    const miss = target.slice();
    counts.forEach((count, i) => addTo(miss, lots[i], -count));
    found.push({ counts, estimate: dot(miss, miss) });
  }
  found.sort((a, b) => a.estimate - b.estimate);
  const top = found.slice(0, 10).map(({ counts }) => {
    const leftovers = position.slice();
    counts.forEach((count, i) => addTo(leftovers, chosen[i].lot, -count));
    return { counts, ...route(leftovers) };
  }).sort((a, b) => a.loss - b.loss);
  console.error(scale.toFixed(1), found.length, found[0]?.estimate.toFixed(0), top[0]?.loss.toFixed(0), t, process.cpuUsage().user / 1e6);
  return top[0];
}
let best;
for (let scale = S.start; ; scale /= S.step) {
  const result = attempt(scale, Array(S.block ? S.tours : 0).fill(S.block), S.width);
  if (!result && (best || scale < 1)) break;
  if (result && !(best?.loss < result.loss)) best = result;
}
const plan = dealers.map(() => 0);
chosen.forEach(({ index }, i) => (plan[index] = best.counts[i]));
console.log(JSON.stringify([...plan, ...best.swaps]));
