// Keeps about the best so many of a stream of children, each of which is a score, a parent and a choice.

const SPAN = 150; // in dollars, beyond which a child is too far behind the best
const GRADES = 1024;

class Shortlist {
  constructor(width) {
    this.width = width;
    this.scores = new Float64Array(2 * width);
    this.parents = new Int32Array(2 * width);
    this.choices = new Uint16Array(2 * width);
    this.tally = new Int32Array(GRADES);
    this.clear();
  }

  /** Forget every child. A new one must score below `bar`. */
  clear() {
    this.count = 0;
    this.bar = Infinity;
  }

  /** Add a child that is below the bar. */
  add(score, parent, choice) {
    this.scores[this.count] = score;
    this.parents[this.count] = parent;
    this.choices[this.count++] = choice;
    if (score + SPAN < this.bar) this.bar = score + SPAN;
    if (this.count === this.scores.length) this.trim();
  }

  /** Lower the bar until at most `width` children are below it, and drop the others. */
  trim() {
    const { scores, parents, choices, tally, count, width } = this;
    let least = Infinity, grade = 0, kept = 0;
    for (let i = 0; i < count; i++) if (scores[i] < least) least = scores[i];
    const step = (this.bar - least) / GRADES;
    tally.fill(0);
    for (let i = 0; i < count; i++) if (scores[i] < this.bar) tally[((scores[i] - least) / step) | 0]++;
    for (let sum = 0; grade < GRADES && sum + tally[grade] <= width; grade++) sum += tally[grade];
    this.bar = least + Math.max(1, grade) * step;
    for (let i = 0; i < count && kept < width; i++) {
      if (scores[i] > this.bar) continue;
      scores[kept] = scores[i];
      parents[kept] = parents[i];
      choices[kept++] = choices[i];
    }
    this.count = kept;
  }
}

module.exports = { Shortlist };
