// Fills one dealer at a time, by Wagner's generalised birthday method.
//
// A long list of sets of lots is made by joining two lists of sets of half the size. Each join keeps the sets that are
// nearest to their share of the dealer's limits, and so brings them several times nearer. The first dealers take the
// larger lots, so that the last ones have many small lots to choose from.

const { problem, random } = require("../search.js");

const DEALERS = problem.dealers.length;
const LENGTH = Math.floor(Math.min(32_000 * DEALERS, 18_432_000 / DEALERS)); // of a list, within a bound on the work
const TRIES = 5; // how many pairs a join tries, for each that it keeps
const TILT = 0.45; // how much larger a dealer's lots are than the open ones, in standard deviations
const TOKENS = 7;

const inDollars = (amounts) =>
  problem.tokens.map(({ decimals, price_usd }, k) => (amounts[k] / 10 ** decimals) * price_usd);
const lots = problem.lots.map(inDollars);
const limits = problem.dealers.map((dealer) => inDollars(dealer.limits));
const lotKeys = lots.map(() => (random() * 2 ** 32) | 0);

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const norm = (vector) => sum(vector.map((x) => x * x));
const total = (indices, vectors) => limits[0].map((_, k) => sum(indices.map((index) => vectors[index][k])));
const minus = (a, b) => a.map((x, k) => x - b[k]);
const powerOfTwo = (least) => 1 << Math.ceil(Math.log2(least + 1));

/** A list of sets of `size` lots each, in flat arrays. */
class Sets {
  constructor(length, size) {
    this.length = length;
    this.size = size;
    this.misses = new Float32Array(length * TOKENS); // a set's total, less its share of the dealer's aim
    this.lots = new Int16Array(length * size);
    this.keys = new Int32Array(length); // the hash of a set's lots
  }

  overlaps(index, other, otherIndex) {
    for (let i = index * this.size; i < (index + 1) * this.size; i++) {
      for (let j = otherIndex * other.size; j < (otherIndex + 1) * other.size; j++) {
        if (this.lots[i] === other.lots[j]) return true;
      }
    }
    return false;
  }

  /** Return the unions of pairs of its sets and those of another list. */
  unions(other, { length, firsts, seconds }) {
    const joined = new Sets(length, this.size + other.size), { misses, lots, keys } = joined;
    for (let index = 0, place = 0; index < length; index++) {
      const a = firsts[index], b = seconds[index];
      for (let k = 0; k < TOKENS; k++) {
        misses[index * TOKENS + k] = this.misses[a * TOKENS + k] + other.misses[b * TOKENS + k];
      }
      for (let i = 0; i < this.size; i++) lots[place++] = this.lots[a * this.size + i];
      for (let i = 0; i < other.size; i++) lots[place++] = other.lots[b * other.size + i];
      keys[index] = this.keys[a] ^ other.keys[b];
    }
    return joined;
  }
}

/** About `count` pairs of sets, those that miss by the least of all that were added. */
class Pairs {
  length = 0;
  cutoff = Infinity;

  constructor(count) {
    this.count = count;
    this.firsts = new Int32Array(Math.ceil(1.5 * count));
    this.seconds = this.firsts.slice();
    this.squares = new Float32Array(this.firsts.length);
    this.seen = new Int32Array(powerOfTwo(4 * count));
  }

  /** Return whether a union is met for the first time. */
  isNew(key) {
    const place = key & (this.seen.length - 1), former = this.seen[place];
    this.seen[place] = key;
    return former !== key;
  }

  add(first, second, square) {
    this.firsts[this.length] = first;
    this.seconds[this.length] = second;
    this.squares[this.length++] = square;
    if (this.length === this.squares.length) this.trim();
  }

  trim() {
    if (this.length <= this.count) return;
    const { firsts, seconds, squares, length } = this, sampled = Math.min(length, 500);
    const sample = Float32Array.from({ length: sampled }, (_, i) => squares[Math.floor((i * length) / sampled)]).sort();
    this.cutoff = sample[Math.floor((sampled * this.count) / length)];
    this.length = 0;
    for (let i = 0; i < length; i++) if (squares[i] < this.cutoff) this.add(firsts[i], seconds[i], squares[i]);
  }
}

/** A list of sets in the cells of a grid. With a negative side, the grid is mirrored. */
class Grid {
  constructor(sets, side, buckets) {
    this.sets = sets;
    const cells = (this.cells = new Int32Array(sets.length)), counts = (this.counts = new Int32Array(buckets + 1));
    const { misses, length } = sets, scale = 1 / side, shift = Math.clz32(buckets) + 1;
    for (let index = 0; index < length; index++) {
      let hash = 0;
      for (let k = 0; k < TOKENS; k++) {
        hash = Math.imul(hash + Math.floor(misses[index * TOKENS + k] * scale + 0.5), 0x2c1b3c6d);
        hash ^= hash >>> 15;
      }
      cells[index] = hash >>> shift;
      counts[hash >>> shift]++;
    }
  }

  /** Return how many pairs of its sets and another grid's share a cell. */
  meetings(other) {
    let meetings = 0;
    for (let cell = 0; cell < this.counts.length; cell++) meetings += this.counts[cell] * other.counts[cell];
    return meetings;
  }

  /** Return the sets' indices in the order of their cells, and where each cell starts. */
  sorted() {
    const { cells } = this, starts = this.counts.slice(), indices = new Int32Array(cells.length);
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    for (let index = 0; index < cells.length; index++) indices[--starts[cells[index]]] = index;
    return { indices, starts };
  }
}

const sides = new Map(); // the side that last suited a join, by the size of its sets

/** Return a grid of one list and a mirrored grid of another, in whose cells about `tries` pairs meet. */
function gridsOf(left, right, tries) {
  const size = left.size + right.size, buckets = powerOfTwo(Math.max(left.length, right.length, 20_000));
  const all = left.length * right.length, byChance = all / buckets;
  let side = all < 2 * tries ? Infinity : sides.get(size) ?? 500;
  for (let attempt = 1; ; attempt++) {
    const grids = [new Grid(left, side, buckets), new Grid(right, -side, buckets)];
    const excess = Math.max(0.01, (grids[0].meetings(grids[1]) - byChance) / tries);
    if (side === Infinity || attempt > 30 || (excess > 0.7 && excess < 1.4)) return grids;
    side /= excess ** (1 / TOKENS);
    sides.set(size, side);
  }
}

/** Return about `count` unions of a set of each list, those that miss by the least. */
function join(left, right, count, tries) {
  const [a, b] = gridsOf(left, right, tries).map((grid) => grid.sorted()), pairs = new Pairs(count);
  for (let cell = 0; cell < a.starts.length - 1; cell++) {
    for (let i = a.starts[cell]; i < a.starts[cell + 1]; i++) {
      const first = a.indices[i];
      for (let j = b.starts[cell]; j < b.starts[cell + 1]; j++) {
        const second = b.indices[j];
        if (left === right && second >= first) continue;
        let square = 0;
        for (let k = 0; k < TOKENS; k++) {
          const miss = left.misses[first * TOKENS + k] + right.misses[second * TOKENS + k];
          square += miss * miss;
        }
        if (square >= pairs.cutoff || left.overlaps(first, right, second)) continue;
        if (pairs.isNew(left.keys[first] ^ right.keys[second])) pairs.add(first, second, square);
      }
    }
  }
  pairs.trim();
  return left.unions(right, pairs);
}

/** Return a list of sets of `size` lots of `pool`, whose lots are near to `share` on average. */
function setsNear(share, pool, size) {
  const singles = new Sets(pool.length, 1), lists = new Map([[1, singles]]);
  singles.misses.set(pool.flatMap((lot) => minus(lots[lot], share)));
  singles.lots.set(pool);
  singles.keys.set(pool.map((lot) => lotKeys[lot]));
  const setsOf = (part) => {
    if (lists.has(part)) return lists.get(part);
    const left = setsOf(part >> 1), right = setsOf(part - left.size);
    const disjoint = (1 - right.size / (pool.length - left.size / 2)) ** left.size; // the chance of it, roughly
    lists.set(part, join(left, right, LENGTH, (TRIES * LENGTH) / Math.max(0.2, disjoint)));
    return lists.get(part);
  };
  return setsOf(size);
}

/** Return `count` of the lots in `pool` whose total is near to `aim`. */
function fill(pool, count, aim) {
  const share = aim.map((dollars) => dollars / count);
  // Two halves that are drawn from few lots nearly always overlap, so then each has its own lots.
  const parts = pool.length < 3 * count ? [0, 1].map((odd) => pool.filter((_, index) => index % 2 === odd)) : [pool];
  const halves = parts.map((part) => setsNear(share, part, count / 2));
  const found = join(halves[0], halves.at(-1), 8, TRIES * LENGTH), choices = [pool.slice(0, count)];
  for (let at = 0; at < found.lots.length; at += count) choices.push([...found.lots.slice(at, at + count)]);
  const missOf = (chosen) => sum(minus(aim, total(chosen, lots)).map(Math.abs));
  return choices.reduce((best, chosen) => (missOf(chosen) < missOf(best) ? chosen : best));
}

/** Return about how many lots of `pool` make up `aim`, if they are `tilt` standard deviations larger than the mean. */
function countFor(pool, aim, tilt) {
  const sizes = pool.map((lot) => sum(lots[lot])), mean = sum(sizes) / pool.length;
  const deviation = Math.sqrt(norm(sizes.map((size) => size - mean)) / pool.length);
  return 4 * Math.round(sum(aim) / (mean + tilt * deviation) / 4); // Halves that are alike need only one list.
}

const waiting = [...limits.keys()].sort((a, b) => sum(limits[b]) - sum(limits[a]));
const dealerOf = lots.map(() => waiting[0]);
let pool = [...lots.keys()];
while (waiting.length > 1) {
  // What the earlier dealers missed is shared by those that wait.
  const share = minus(total(waiting, limits), total(pool, lots)).map((dollars) => dollars / waiting.length);
  const dealer = waiting.pop(), aim = minus(limits[dealer], share);
  const count = countFor(pool, aim, waiting.length > 1 ? TILT : 0);
  const chosen = fill(pool, count, aim);
  for (const lot of chosen) dealerOf[lot] = dealer;
  pool = pool.filter((lot) => !chosen.includes(lot));
}
console.log(JSON.stringify(dealerOf));
