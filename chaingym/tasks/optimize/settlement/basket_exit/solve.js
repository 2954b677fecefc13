// Fills one dealer at a time, by Wagner's generalised birthday method.
//
// A move exchanges some of the dealer's lots for those of dealers that are still open. Single exchanges are paired with
// their best complements, those pairs are paired again, and so on. Each round doubles a move's size, and brings it
// several times nearer to what the dealer lacks.

const { problem, random } = require("../search.js");

const MOVES = Math.min(10000, 1500 * problem.dealers.length); // how many are kept in each round

const TOKENS = problem.tokens.length;
const inDollars = (amounts) =>
  problem.tokens.map(({ decimals, price_usd }, k) => (amounts[k] / 10 ** decimals) * price_usd);
const lots = problem.lots.map(inDollars);
const dealerOf = lots.map((_, lot) => lot % problem.dealers.length);
const lacks = problem.dealers.map((dealer) => inDollars(dealer.limits));
lots.forEach((lot, index) => lot.forEach((dollars, k) => (lacks[dealerOf[index]][k] -= dollars)));

function distance(a, b) {
  let sum = 0;
  for (let k = 0; k < TOKENS; k++) sum += (a[k] - b[k]) * (a[k] - b[k]);
  return sum;
}

function assign(lot, dealer) {
  for (let k = 0; k < TOKENS; k++) {
    lacks[dealerOf[lot]][k] += lots[lot][k];
    lacks[dealer][k] -= lots[lot][k];
  }
  dealerOf[lot] = dealer;
}

/** Anneal with exchanges of two lots, on the sum of the squares of what the dealers lack. */
function anneal(steps, hot, cold) {
  for (let step = 0, temperature = hot; step < steps; step++) {
    if (step % 1024 === 0) temperature = hot * (cold / hot) ** (step / steps);
    const a = Math.floor(random() * lots.length), b = Math.floor(random() * lots.length);
    const from = dealerOf[a], to = dealerOf[b];
    let change = 0;
    for (let k = 0; k < TOKENS; k++) {
      const moved = lots[a][k] - lots[b][k];
      change += 2 * moved * (moved + lacks[from][k] - lacks[to][k]);
    }
    if (from !== to && change < 10 * temperature && change < -temperature * Math.log(random())) {
      assign(a, to);
      assign(b, from);
    }
  }
}

/** A k-d tree of moves, which finds the nearest that shares no lot with a given one. */
class Tree {
  constructor(moves) {
    this.moves = moves.slice();
    this.splits = new Float64Array(moves.length);
    this.build(0, moves.length, 0);
    this.points = Float64Array.from(this.moves.flatMap((move) => move.change));
    this.gives = Int32Array.from(this.moves, (move) => move.gives);
  }

  build(low, high, axis) {
    if (high - low <= 8) return;
    const part = this.moves.slice(low, high).sort((a, b) => a.change[axis] - b.change[axis]);
    part.forEach((move, index) => (this.moves[low + index] = move));
    const middle = (low + high) >> 1;
    this.splits[middle] = this.moves[middle].change[axis];
    this.build(low, middle, (axis + 1) % TOKENS);
    this.build(middle, high, (axis + 1) % TOKENS);
  }

  /** Return the move nearest to `point` that can join `partner`, at a squared distance from `beyond` to `radius`. */
  nearest(point, partner, beyond, radius) {
    Object.assign(this, { point, partner, beyond, radius, found: null });
    this.search(0, this.moves.length, 0, 0);
    return this.found;
  }

  search(low, high, axis, away) {
    const { point, points } = this;
    if (high - low > 8) {
      const middle = (low + high) >> 1, gap = point[axis] - this.splits[middle], next = (axis + 1) % TOKENS;
      if (gap < 0) this.search(low, middle, next, away);
      else this.search(middle, high, next, away);
      // The far side is searched only if it is well within reach, which loses little and saves much.
      if ((away + gap * gap) * 2 >= this.radius) return;
      if (gap < 0) this.search(middle, high, next, away + gap * gap);
      else this.search(low, middle, next, away + gap * gap);
      return;
    }
    for (let index = low; index < high; index++) {
      if (this.gives[index] & this.partner.gives) continue;
      let sum = 0;
      for (let k = 0; k < TOKENS; k++) sum += (point[k] - points[index * TOKENS + k]) ** 2;
      if (sum <= this.beyond || sum >= this.radius) continue;
      if (!this.moves[index].taken.some((lot) => this.partner.taken.includes(lot))) {
        this.radius = sum;
        this.found = this.moves[index];
      }
    }
  }
}

/** Join each move with those that bring the sum nearest to `aim`. Return about `count` sums, the nearest first. */
function pairUp(moves, aim, count) {
  const tree = new Tree(moves), joined = new Map();
  const each = Math.min(Math.ceil(count / moves.length), 30);
  let radius = Infinity;
  for (const move of moves) {
    const point = aim.map((dollars, k) => dollars - move.change[k]);
    for (let found = 0, beyond = -1; found < each; found++) {
      const other = tree.nearest(point, move, beyond, radius);
      if (!other) break;
      const change = move.change.map((dollars, k) => dollars + other.change[k]);
      const key = move.key ^ other.key, miss = tree.radius;
      joined.set(key, { change, key, miss, gives: move.gives | other.gives, taken: move.taken.concat(other.taken) });
      beyond = miss;
      if (count === 1) radius = miss;
    }
  }
  return [...joined.values()].sort((a, b) => a.miss - b.miss).slice(0, count);
}

const keys = lots.map(() => Math.floor(random() * 2 ** 30));

/** Make the exchange with the open dealers that brings a dealer nearest to gaining `wanted`. */
function fill(dealer, open, wanted, rounds) {
  const own = [...lots.keys()].filter((lot) => dealerOf[lot] === dealer).slice(0, 31);
  const others = [...lots.keys()].filter((lot) => open.includes(dealerOf[lot]));
  const aim = (round) => wanted.map((dollars) => dollars / 2 ** (rounds - round));
  const first = aim(0);
  let moves = own.flatMap((given, bit) =>
    others.map((taken) => {
      const change = lots[taken].map((dollars, k) => dollars - lots[given][k]);
      return { change, key: keys[given] ^ keys[taken], miss: distance(change, first), gives: 1 << bit, taken: [taken] };
    }),
  );
  moves = moves.sort((a, b) => a.miss - b.miss).slice(0, MOVES);
  for (let round = 1; round <= rounds; round++) moves = pairUp(moves, aim(round), round < rounds ? MOVES : 1);
  const [best] = moves;
  if (!best || best.miss >= distance(wanted, wanted.map(() => 0))) return;
  const given = own.filter((_, bit) => (best.gives >> bit) & 1);
  best.taken.forEach((lot, index) => {
    assign(given[index], dealerOf[lot]);
    assign(lot, dealer);
  });
}

anneal(2e6, 3e7, 3e6);
const dealers = [...lacks.keys()];
for (const dealer of dealers.slice(0, -1)) {
  const open = dealers.slice(dealer + 1);
  // With few lots to choose from, large moves seldom fit together.
  for (const rounds of open.length < 4 ? [3, 4] : [4]) fill(dealer, open, lacks[dealer].slice(), rounds);
}
console.log(JSON.stringify(dealerOf));
