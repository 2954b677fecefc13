// Planning a stage: a guard that tests a box, and the cheapest ways to find the verdict inside that box.
//
// A box has a set of classes for each axis, as bits. Adding a constant to the word that holds all the numbers compares
// each with one limit, since each has a spare top bit. A second copy of the numbers, in the upper half of the word,
// gives each number a second slot for a comparison, and a second word gives it two more.

const NUMBERS = 9; // The axes are the numbers, then the flags, then the recipient.
const RECIPIENT = 17;
const HALF = 128;
const SECOND_WORD_SHIFT = 3;
const MOST_RULES = 28;
const MOST_CELLS = 330;
const GROUP_GAS = 62; // to find the recipient's group

function count(bits) {
  let total = 0;
  for (; bits; bits &= bits - 1) total++;
  return total;
}

const highest = (bits) => 31 - Math.clz32(bits);
const lowest = (bits) => highest(bits & -bits);

/** Return the set of an axis's classes whose least value passes a test. */
function classesWhere(axis, test) {
  return axis.starts.reduce((set, start, index) => (test(start) ? set | (1 << index) : set), 0);
}

/** Return the tests of each set of classes that a guard can admit. A test passes if (value + addend) & mask is 0. */
function guardsOf(axis) {
  const guards = new Map([[axis.full, []]]);
  const top = 2 ** (axis.bits - 1);
  if (axis.field === "flags") {
    guards.set(1, [{ addend: 0, mask: 1 }]).set(2, [{ addend: -1, mask: 1 }]);
  } else if (axis.dense) {
    for (let addend = -7; addend < 16; addend++) {
      for (let mask = 1; mask < 32; mask++) {
        const set = classesWhere(axis, (value) => ((value + addend) & mask) === 0);
        const borrows = lowest(set) + addend < 0;
        if (set && !borrows && !guards.has(set)) guards.set(set, [{ addend, mask }]);
      }
    }
    const singles = [...guards];
    for (const [first, tests] of singles) {
      for (const [second, more] of singles) {
        if (first & second && !guards.has(first & second)) guards.set(first & second, [...tests, ...more]);
      }
    }
  } else {
    const ends = [...axis.starts.slice(1), axis.most + 1];
    axis.starts.forEach((start, first) => {
      for (let last = first; last < ends.length; last++) {
        const tests = [];
        const length = ends[last] - start;
        if (first > 0) tests.push({ addend: -start, mask: top });
        if (last < ends.length - 1) tests.push({ addend: top - ends[last], mask: top });
        const window = [{ addend: -start, mask: 2 * top - length }];
        guards.set((2 << last) - (1 << first), tests.length === 2 && count(length) === 1 ? window : tests);
      }
    });
  }
  return guards;
}

/**
 * Return the features that tell apart the given parts of a set of classes. A feature is a list of ways to compute it.
 * Each way is `width` bits of value + addend, from `bit` up.
 */
function featuresOf(axis, set, parts) {
  if (axis.field === "flags") return [[{ addend: 0, bit: 0, width: 1 }]];
  if (axis.dense) {
    const splitsAs = (ones) => parts.every((part) => part === (set & ones) || part === (set & ~ones));
    const ways = [];
    for (let bit = 0; bit < 4; bit++) {
      for (let addend = 0; addend < 1 << bit; addend++) {
        const ones = classesWhere(axis, (value) => ((value + addend) >> bit) & 1);
        if (splitsAs(ones)) ways.push({ addend, bit, width: 1 });
      }
    }
    return [ways.length ? ways : [{ addend: 0, bit: 0, width: 3 }]];
  }
  const cuts = parts.reduce((all, part) => all | (part ^ (part << 1)), 0) & set & (set << 1);
  const least = axis.starts[lowest(set)];
  const end = axis.starts[highest(set) + 1] ?? axis.most + 1;
  return axis.starts
    .filter((_, index) => (cuts >> index) & 1)
    .map((limit) => {
      // Inside the box the number is near the limit, so bits below the top one show the comparison too.
      const ways = [];
      for (let bit = axis.bits - 1; bit >= 0 && 2 ** bit >= Math.max(end - limit, limit - least); bit--) {
        ways.push({ addend: 2 ** (axis.bits - 1) - limit, bit, width: 1 });
      }
      return ways;
    });
}

/** Give each feature a place that differs from the others' modulo `width`. Return them by remainder, or null. */
function match(features, width) {
  const owners = new Array(width).fill(null);
  let seen;
  function place(feature) {
    for (const way of feature) {
      const remainder = way.position % width;
      if (seen & (1 << remainder)) continue;
      seen |= 1 << remainder;
      if (owners[remainder] === null || place(owners[remainder].feature)) {
        owners[remainder] = { feature, way };
        return true;
      }
    }
    return false;
  }
  for (const feature of features) {
    seen = 0;
    if (!place(feature)) return null;
  }
  return owners;
}

// The powers of 2 ** width differ modulo some number up to 32, for as many lanes as fit in a word.
const LANE_WIDTHS = [9, 11, 13, 15, 17, 18, 19, 22, 23, 25, 26, 27, 29, 30, 31];

/** Return how to give each of `rules` rules a lane of one word, with a copy of every feature, or null. */
function fitLanes(features, rules) {
  for (const width of LANE_WIDTHS) {
    if (width * rules > 256) break;
    const owners = width > features.length && match(features, width);
    if (!owners) continue;
    // A lane's top bit must be free, so the lanes start just above a remainder that no feature has.
    const base = owners[width - 1] === null ? 0 : owners.indexOf(null) + 1;
    if (base + width * rules <= 256) return { width, base, owners };
  }
  return null;
}

/** Plans the stages of one flow. */
class Planner {
  constructor(axes, rules, guards) {
    this.axes = axes;
    this.guards = guards;
    this.rules = rules.map(({ sets, verdict }) => {
      return { sets, verdict, tested: sets.flatMap((set, axis) => (set === axes[axis].full ? [] : [axis])) };
    });
    this.placed = axes.map(() => new Map());
  }

  /** Return the rules that matter inside a box, and the verdict if none of them matches. */
  live(box) {
    const rules = [];
    let otherwise = 0;
    next: for (const rule of this.rules) {
      let covers = true;
      for (const axis of rule.tested) {
        const common = rule.sets[axis] & box[axis];
        if (common === 0) continue next;
        if (common !== box[axis]) covers = false;
      }
      if (covers) {
        otherwise = rule.verdict;
        break;
      }
      if (!rules.some((earlier) => hides(earlier, rule, box))) rules.push(rule);
    }
    for (let index = rules.length - 1; index >= 0; index--) {
      const rule = rules[index];
      if (rule.verdict !== otherwise) continue;
      if (!rules.some((later, at) => at > index && overlaps(later, rule, box))) rules.splice(index, 1);
    }
    return { rules, otherwise };
  }

  /** Return an axis's features, with the slot and the position of each way, when slots from `first` on are free. */
  features(index, set, parts, first, copies) {
    const axis = this.axes[index];
    // The features of an ordered axis depend only on where the parts end.
    const shape = axis.dense
      ? parts.reduce((all, part) => (all === 0 || all === part || all === set - part ? part : 256), 0)
      : parts.reduce((all, part) => all | (part ^ (part << 1)), 0) & set;
    const key = ((shape * 256 + set) * 4 + first) * 4 + copies;
    if (!this.placed[index].has(key)) {
      const features = featuresOf(axis, set, parts);
      const placed = features.map((ways, order) => {
        const canMove = features.length === 1 && first === 0 && copies === 2 && index < NUMBERS;
        return (canMove ? [0, 1] : [first + order]).flatMap((slot) => {
          const shift = axis.shift + HALF * (slot & 1);
          const position = shift - SECOND_WORD_SHIFT * (slot >> 1);
          return ways.map((way) => ({ ...way, axis: index, slot, shift, position: position + way.bit }));
        });
      });
      this.placed[index].set(key, placed);
    }
    return this.placed[index].get(key);
  }

  /** Return the plan for a box, with estimates of its gas and bytes, or null if the box holds too much. */
  plan(box, payeeTest) {
    const { rules, otherwise } = this.live(box);
    if (rules.length > MOST_RULES) return null;
    const parts = [];
    for (const rule of rules) {
      for (const axis of rule.tested) {
        const part = rule.sets[axis] & box[axis];
        if (part !== box[axis]) (parts[axis] ??= []).push(part);
      }
    }
    let guardSlots = 1;
    let answerSlots = 1;
    let jointSlots = 1;
    for (let axis = 0; axis < NUMBERS; axis++) {
      const tests = this.guards[axis].get(box[axis]).length;
      const features = parts[axis] ? this.features(axis, box[axis], parts[axis], 0, 1).length : 0;
      guardSlots = Math.max(guardSlots, tests);
      answerSlots = Math.max(answerSlots, features);
      jointSlots = Math.max(jointSlots, tests + features);
    }
    if (answerSlots > 4) return null;
    const shared = rules.length > 0 && jointSlots <= 2 && jointSlots === Math.max(guardSlots, answerSlots);
    const guardCopies = shared ? jointSlots : guardSlots;
    const copies = Math.min(2, Math.max(guardCopies, answerSlots));
    const plan = { box, payeeTest, rules, otherwise, parts, shared, guardCopies, copies, features: [], answers: [] };
    plan.guardGas = 30 + 8 * guardCopies + 3 * shared + payeeTest.gas;
    plan.guardSize = 12 + 34 * guardCopies + payeeTest.size;
    if (rules.length === 0) {
      plan.answers.push({ kind: "constant", gas: 15, size: 7 });
    } else {
      this.addAnswers(plan, answerSlots);
    }
    return plan.answers.length ? plan : null;
  }

  addAnswers(plan, slots) {
    const { box, parts, shared, copies, features } = plan;
    let cells = 1;
    for (let axis = 0; axis < RECIPIENT; axis++) {
      if (!parts[axis]) continue;
      const first = shared && axis < NUMBERS ? this.guards[axis].get(box[axis]).length : 0;
      const own = this.features(axis, box[axis], parts[axis], first, copies);
      features.push(...own);
      cells *= own[0][0].width > 1 ? count(box[axis]) : own.length + 1;
    }
    let gas = shared ? 9 : 18 + 8 * (copies - plan.guardCopies);
    let size = shared ? 3 + 16 * copies : 4 + 33 * copies;
    if (slots > 2) {
      gas += 24;
      size += 70;
    }
    if (parts[RECIPIENT]) {
      cells *= Math.min(count(box[RECIPIENT]), new Set(parts[RECIPIENT]).size + 1 + (parts[RECIPIENT].length > 1));
      gas += GROUP_GAS + 9;
      size += 62;
    }
    if (cells <= MOST_CELLS) {
      plan.answers.push({ kind: "table", gas: gas + (cells <= 27 ? 26 : 33), size: size + 14 + cells ** 1.06 });
    }
    if (cells > 64) {
      const bits = features.filter((feature) => feature[0].width === 1);
      const lanes = bits.length > 0 && fitLanes(bits, plan.rules.length);
      if (lanes) {
        const lookups = features.length - bits.length;
        const word = 1 + (lanes.width * plan.rules.length) / 8;
        size += 56 + 4 * word + lookups * (word + 7) + (parts[RECIPIENT] ? word : 0);
        plan.answers.push({ kind: "lanes", gas: gas + 77 + 20 * lookups, size, lanes });
      }
    }
  }
}

function hides(earlier, rule, box) {
  for (const axis of earlier.tested) {
    if (rule.sets[axis] & box[axis] & ~earlier.sets[axis]) return false;
  }
  return true;
}

function overlaps(first, second, box) {
  return first.tested.every((axis) => first.sets[axis] & second.sets[axis] & box[axis]);
}

module.exports = { HALF, NUMBERS, RECIPIENT, SECOND_WORD_SHIFT, Planner, count, guardsOf, lowest };
