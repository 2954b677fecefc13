// Corrects the normal approximation, one token at a time. The deliveries of a few dealers are far from normal:
// they are never negative, for one thing, and they have a largest total.

const BIN = 8000; // in dollars
const FLOOR = 1e-9; // the least chance of a bin

/** The distribution of what some dealers take of one token, up to the fund's position in it. */
class Skew {
  constructor(position) {
    this.position = position;
    this.chances = new Float64Array(Math.ceil(position / BIN) + 4);
    this.chances[0] = 1;
    this.mean = 0;
    this.variance = 0;
    this.surprises = null;
  }

  /** Return the distribution with one more dealer, who takes `amount` in each lot. */
  plus(amount, lots) {
    const sum = new Skew(this.position), { chances } = sum;
    chances[0] = 0;
    lots.chances.forEach((chance, count) => {
      const shift = Math.floor((count * amount) / BIN), part = (count * amount) / BIN - shift;
      for (let bin = shift; bin < chances.length - 1; bin++) {
        chances[bin] += chance * (1 - part) * this.chances[bin - shift];
        chances[bin + 1] += chance * part * this.chances[bin - shift];
      }
    });
    sum.mean = this.mean + amount * lots.mean;
    sum.variance = this.variance + amount ** 2 * lots.variance;
    const ceiling = (2 * BIN) / Math.sqrt(sum.variance); // The chance of no lots at all must not look like a bargain.
    sum.surprises = chances.map((chance, bin) => {
      const normal = (bin * BIN - sum.mean) ** 2 / (2 * sum.variance);
      return -Math.log(Math.max(FLOOR, Math.min(chance, ceiling))) - normal;
    });
    return sum;
  }

  /** Return how much more surprising it is that they take this amount than the normal distribution says. */
  at(amount) {
    if (this.surprises === null) return 0;
    if (amount < -BIN / 4) return -Math.log(FLOOR) - amount / 1000;
    return this.surprises[Math.min(Math.round(amount / BIN) | 0, this.surprises.length - 1)];
  }
}

module.exports = { Skew };
