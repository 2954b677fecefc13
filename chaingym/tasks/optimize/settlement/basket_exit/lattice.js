// Integer least squares: block Korkine-Zolotarev reduction of a lattice, and a beam search for points near a target.

const { matrix, dot, addTo, cholesky, solveLower } = require("./book.js");

const LOVASZ = 0.99;

/** Return the coefficients of a vector of the block that is shorter than its first, or null. The search is pruned. */
function shorterVector(lower, start, size) {
  const squares = Float64Array.from({ length: size }, (_, i) => lower[start + i][start + i] ** 2);
  const mu = matrix(size);
  for (let i = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++) mu[i][j] = lower[start + j][start + i] / lower[start + i][start + i];
  }
  const shares = squares.map((_, i) => (size < 16 ? 1 : Math.min(1, 0.05 + (size - i) / size)));
  const [x, centres, strides] = matrix(3, size), lengths = new Float64Array(size + 1);
  // `sums[i][j]` is the part of level i's centre that levels j and above give. It is stale up to `stale[i + 1]`.
  const sums = matrix(size, size + 1), stale = Int32Array.from({ length: size + 1 }, (_, i) => i);
  let bound = LOVASZ * squares[0], best = null;
  x[0] = 1;
  for (let level = 0; ; ) {
    const length = lengths[level + 1] + (x[level] - centres[level]) ** 2 * squares[level];
    if (length < bound * shares[level]) {
      if (level > 0) {
        lengths[level] = length;
        const sum = sums[level - 1], row = mu[level - 1], top = stale[level];
        for (let j = top; j >= level; j--) sum[j] = sum[j + 1] - x[j] * row[j];
        if (stale[level - 1] < top) stale[level - 1] = top;
        stale[level] = level;
        level--;
        centres[level] = sum[level + 1];
        x[level] = Math.floor(centres[level] + 0.5);
        strides[level] = centres[level] > x[level] ? 1 : -1;
        continue;
      }
      bound = length;
      best = x.slice();
    }
    if (++level === size) return best;
    if (lengths[level + 1] === 0) {
      x[level]++; // Of a vector and its opposite, only one is tried.
    } else {
      x[level] += strides[level];
      strides[level] = (strides[level] > 0 ? -1 : 1) - strides[level];
    }
  }
}

/** The whole vectors under a quadratic form. `basis` spans them, and `lower` is that basis in a triangular frame. */
class Lattice {
  constructor(size) {
    this.size = size;
    this.basis = matrix(size);
    this.basis.forEach((row, i) => (row[i] = 1));
  }

  /** Measure lengths by a new form. */
  measureBy(form) {
    const images = this.basis.map((vector) => Float64Array.from(form, (row) => dot(row, vector)));
    this.lower = cholesky(images.map((image) => this.basis.map((vector) => dot(image, vector))));
    this.reducePairs(1, this.size);
  }

  /** Add a multiple of vector j to a later vector i. */
  add(i, j, factor) {
    addTo(this.basis[i], this.basis[j], factor);
    addTo(this.lower[i], this.lower[j], factor, j + 1);
  }

  /** Exchange vectors i - 1 and i, and rotate the frame so that it is triangular again. */
  exchange(i) {
    const { basis, lower } = this;
    for (const rows of [basis, lower]) [rows[i - 1], rows[i]] = [rows[i], rows[i - 1]];
    const length = Math.sqrt(lower[i - 1][i - 1] ** 2 + lower[i - 1][i] ** 2);
    const cos = lower[i - 1][i - 1] / length, sin = lower[i - 1][i] / length;
    for (let k = i - 1; k < this.size; k++) {
      const row = lower[k], a = row[i - 1], b = row[i];
      row[i - 1] = cos * a + sin * b;
      row[i] = sin * a - cos * b;
    }
    lower[i - 1][i] = 0;
  }

  /** Apply LLL to the vectors before `end`, of which those before `start` are reduced already. */
  reducePairs(start, end) {
    const { lower } = this;
    for (let i = Math.max(1, start); i < end; ) {
      for (let j = i - 1; j >= 0; j--) {
        const ratio = lower[i][j] / lower[j][j];
        if (Math.abs(ratio) > 0.501) this.add(i, j, -Math.round(ratio));
      }
      if (lower[i][i] ** 2 + lower[i][i - 1] ** 2 < LOVASZ * lower[i - 1][i - 1] ** 2) {
        this.exchange(i);
        i = Math.max(1, i - 1);
      } else i++;
    }
  }

  /** Make a combination of the vectors from `start` on the first of them, by Euclid's algorithm. */
  insert(start, x) {
    for (let i = x.length - 1; i > 0; i--) {
      while (x[i] !== 0) {
        const quotient = Math.round(x[i - 1] / x[i]);
        if (quotient) this.add(start + i, start + i - 1, quotient);
        this.exchange(start + i);
        [x[i - 1], x[i]] = [x[i], x[i - 1] - quotient * x[i]];
      }
    }
  }

  /** Make one tour of the blocks of this size. */
  reduceBlocks(block) {
    for (let start = 0; start < this.size - 1; start++) {
      const size = Math.min(block, this.size - start), x = shorterVector(this.lower, start, size);
      if (x) this.insert(start, x);
      this.reducePairs(x ? start : start + size - 1, Math.min(this.size, start + size + 1));
    }
  }

  /**
   * Return about `width` whole vectors v, as coefficients in the basis, each with one of the targets, for which
   * `v' form v - 2 pull' v + handicap` is small.
   */
  nearPoints(targets, width) {
    const { size, lower } = this, capacity = Math.ceil(1.1 * width) + targets.length + 16;
    // A state's row has what is left of the target at the open levels, and its coefficients at the others.
    let rows = new Float32Array(capacity * size), nextRows = rows.slice();
    let lengths = new Float64Array(capacity), nextLengths = lengths.slice(), count = targets.length;
    let origins = Int32Array.from(lengths, (_, state) => state), nextOrigins = origins.slice();
    targets.forEach(({ pull, handicap }, state) => {
      const centre = solveLower(lower, this.basis.map((vector) => dot(vector, pull)));
      rows.set(centre, state * size);
      lengths[state] = handicap - dot(centre, centre);
    });
    for (let level = size - 1; level >= 0; level--) {
      const vector = lower[level], pivot = Math.abs(vector[level]);
      const cutoff = cutoffFor(rows, lengths, count, size, level, vector[level], width);
      let next = 0;
      for (let state = 0; state < count; state++) {
        if (lengths[state] >= cutoff) continue;
        const from = state * size, centre = rows[from + level] / vector[level];
        const reach = Math.min(REACH, Math.sqrt(cutoff - lengths[state]) / pivot);
        for (let x = Math.ceil(centre - reach); x <= centre + reach && next < capacity; x++) {
          const to = next * size;
          for (let i = 0; i < level; i++) nextRows[to + i] = rows[from + i] - x * vector[i];
          nextRows[to + level] = x;
          for (let i = level + 1; i < size; i++) nextRows[to + i] = rows[from + i];
          nextOrigins[next] = origins[state];
          nextLengths[next++] = lengths[state] + ((x - centre) * pivot) ** 2;
        }
      }
      [rows, nextRows, lengths, nextLengths, count] = [nextRows, rows, nextLengths, lengths, next];
      [origins, nextOrigins] = [nextOrigins, origins];
    }
    return Array.from({ length: count }, (_, state) => ({
      target: targets[origins[state]],
      point: rows.subarray(state * size, (state + 1) * size),
    }));
  }
}

const REACH = 2; // the most by which a coefficient is off its centre

/** Return the length that about `width` of the states' children stay within, by a sample. */
function cutoffFor(rows, lengths, count, size, level, pivot, width) {
  const stride = Math.ceil(count / 5000), sample = [];
  for (let state = 0; state < count; state += stride) {
    const centre = rows[state * size + level] / pivot;
    for (let x = Math.ceil(centre - REACH); x <= centre + REACH; x++) {
      sample.push(lengths[state] + ((x - centre) * pivot) ** 2);
    }
  }
  return Float64Array.from(sample).sort()[Math.ceil(width / stride)] ?? Infinity;
}

module.exports = { Lattice };
