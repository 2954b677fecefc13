// Settles the core, as the nearest point of its dealers' lattice to what any way of settling the stages has left.

const { dot, addTo, whiten } = require("./book.js");
const { Lattice } = require("./lattice.js");

const BLOCK = 20;
const TOURS = 3;
const KEPT = 3; // plans from each search

/** The dealers of a core, and their lattice, which keeps its reduced basis from one search to the next. */
class Core {
  constructor(dealers, forecasts) {
    this.dealers = dealers;
    this.forecasts = dealers.map(({ index }) => forecasts[index]);
    this.lots = dealers.map(({ lot }) => whiten(lot));
    this.lattice = new Lattice(dealers.length);
  }

  /** Return the trails of the plans that cost least by the estimate. A lower heat aims for less, and may find none. */
  complete(states, heat, width) {
    const { dealers, forecasts, lots, lattice } = this, scale = heat / 2;
    const form = lots.map((a, i) => lots.map((b, j) => dot(a, b) / scale + (i === j ? 1 / forecasts[i].variance : 0)));
    lattice.measureBy(form);
    for (let tour = 0; tour < TOURS; tour++) {
      lattice.reduceBlocks(BLOCK);
      lattice.measureBy(form);
    }
    const centring = forecasts.map(({ mean, variance }) => mean / variance);
    const targets = states.map((state) => {
      const miss = whiten(state.leftovers);
      const pull = Float64Array.from(lots, (lot, i) => dot(lot, miss) / scale + centring[i]);
      return { state, miss, pull, handicap: dot(miss, miss) / scale };
    });
    const columns = dealers.map((_, i) => Float64Array.from(lattice.basis, (vector) => vector[i])), found = [];
    for (const { target, point } of lattice.nearPoints(targets, width)) {
      const counts = [];
      if (!dealers.every(({ most }, i) => (counts[i] = dot(columns[i], point)) >= 0 && counts[i] <= most)) continue;
      const miss = target.miss.slice();
      counts.forEach((count, i) => addTo(miss, lots[i], -count));
      found.push({ counts, start: target.state.trail, estimate: dot(miss, miss) });
    }
    const best = found.sort((a, b) => a.estimate - b.estimate).slice(0, KEPT);
    const sell = (before, count, i) => ({ dealer: dealers[i], lots: count, before });
    return best.map(({ counts, start }) => counts.reduce(sell, start));
  }
}

module.exports = { Core };
