// Keeps the best extensions of a beam's states in flat arrays. Of those with the same key, only one is kept.

const SAMPLE = 2000; // ranks from which the cutoff is estimated

class Children {
  constructor(width) {
    this.width = width;
    this.ranks = new Float64Array(2 * width);
    this.keys = new Int32Array(2 * width);
    this.parents = new Int32Array(2 * width);
    this.choices = new Int32Array(2 * width);
    // This is a hash table with open addressing. A slot has a child's index plus 1, or 0.
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(4 * width)));
    this.clear();
  }

  clear() {
    this.count = 0;
    this.cutoff = -Infinity;
    this.slots.fill(0);
  }

  slotOf(key) {
    const { slots, keys } = this, mask = slots.length - 1;
    let slot = key & mask;
    while (slots[slot] && keys[slots[slot] - 1] !== key) slot = (slot + 1) & mask;
    return slot;
  }

  add(key, rank, parent, choice) {
    const slot = this.slotOf(key);
    let child = this.slots[slot] - 1;
    if (child < 0) this.slots[slot] = (child = this.count++) + 1;
    else if (this.ranks[child] >= rank) return;
    this.keys[child] = key;
    this.ranks[child] = rank;
    this.parents[child] = parent;
    this.choices[child] = choice;
    if (this.count < this.ranks.length) return;
    this.trim();
    this.slots.fill(0);
    for (let kept = 0; kept < this.count; kept++) this.slots[this.slotOf(this.keys[kept])] = kept + 1;
  }

  /** Keep at most `width` children, and nearly that many. The hash table is stale afterwards. */
  trim() {
    const { ranks, keys, parents, choices, count, width } = this;
    if (count <= width) return;
    const stride = Math.ceil(count / SAMPLE);
    const sample = Float64Array.from({ length: Math.floor(count / stride) }, (_, i) => ranks[i * stride]).sort();
    let place = Math.floor(sample.length * (1 - width / count)), above = Infinity;
    for (; above > width; place += 10) {
      this.cutoff = sample[Math.min(place, sample.length - 1)];
      above = 0;
      for (let child = 0; child < count; child++) if (ranks[child] > this.cutoff) above++;
      if (place >= sample.length) break;
    }
    this.count = 0;
    for (let child = 0; child < count && this.count < width; child++) {
      if (ranks[child] <= this.cutoff) continue;
      ranks[this.count] = ranks[child];
      keys[this.count] = keys[child];
      parents[this.count] = parents[child];
      choices[this.count++] = choices[child];
    }
  }
}

module.exports = { Children };
