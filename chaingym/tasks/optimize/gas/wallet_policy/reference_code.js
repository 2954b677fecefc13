// The code of a chain of stages, as the words that the assembler reads.
//
// A flow starts with the difference between the call's key and its own on the stack, and every guard requires it to
// be 0. Nothing is ever popped, since leaving a word on the stack is free.

const { HALF, NUMBERS, RECIPIENT, SECOND_WORD_SHIFT, lowest } = require("./reference_plan.js");

const NUMBERS_AT = 112; // A load here joins the amount to the terms.
const RETURN_TOP = [0, "MSTORE", "MSIZE", 0, "RETURN"];
const LONGEST_TABLE = 480;
const TABLE_TRIES = 24;

const shifted = (value, by) => BigInt(value) << BigInt(by);
const sum = (values) => values.reduce((total, value) => total + value, 0n);
const membersOf = (set) => [0, 1, 2, 3, 4, 5, 6, 7].filter((index) => (set >> index) & 1);

/** Return the word whose bytes, from the first, are these values. */
function wordOf(bytes) {
  return sum(Array.from(bytes, (value, index) => shifted(value, 248 - 8 * index)));
}

/** Return what a way to compute a feature gives for a number. */
function valueOf(way, number) {
  return Math.floor((number + way.addend) / 2 ** way.bit) % 2 ** way.width;
}

/**
 * Return the shortest table, of fewer than `limit` slots, that a remainder can index, or null.
 * A cell takes one choice from each dimension. Its key is the sum of their keys, and its rules are those they share.
 */
function shortestTable(dimensions, verdictOf, limit) {
  const table = new Int16Array(limit);
  for (let modulus = 2; modulus < limit; modulus++) {
    const divisor = BigInt(modulus);
    const keys = dimensions.map((choices) => choices.map((choice) => Number(choice.key % divisor)));
    table.fill(-1, 0, modulus);
    const fill = (depth, key, rules) => {
      if (depth < dimensions.length) {
        return dimensions[depth].every((choice, at) => fill(depth + 1, key + keys[depth][at], rules & choice.rules));
      }
      const slot = key % modulus;
      if (table[slot] < 0) table[slot] = verdictOf(rules);
      return table[slot] === verdictOf(rules);
    };
    if (fill(0, 0, -1)) return Array.from(table.subarray(0, modulus), (verdict) => Math.max(verdict, 0));
  }
  return null;
}

/** Writes one chain. It knows what earlier stages have left on the stack and in memory. */
class Writer {
  constructor(task, guards, random) {
    this.axes = task.axes;
    this.groupLookup = task.group_lookup;
    this.guards = guards;
    this.random = random;
    this.stack = ["key"];
    this.usedMemory = false;
  }

  /** Return the instruction that copies a named word, when `above` unnamed words lie on top of the stack. */
  copy(name, above) {
    return `DUP${this.stack.length - this.stack.lastIndexOf(name) + above}`;
  }

  numbers(copies, above, isHot) {
    if (this.stack.includes("doubled")) return [this.copy("doubled", above)];
    if (copies === 1) return [NUMBERS_AT, "CALLDATALOAD"];
    const doubling = isHot ? [shifted(1, HALF) + 1n, "MUL"] : [NUMBERS_AT + HALF / 8, "CALLDATALOAD", "OR"];
    return [NUMBERS_AT, "CALLDATALOAD", ...doubling];
  }

  /** Return code that gives the value for the recipient's group, or 0 for a stranger. */
  group(values) {
    this.usedMemory = true;
    return [wordOf(values), this.groupLookup];
  }

  /**
   * Return a stage's guard, which leaves 0 if a call is in its box, its answer and its table. Return null if there is
   * no short table for it. `isHot` prefers gas to bytes, and `oftenFails` says that the next stage matters.
   */
  stage(plan, { kind, lanes }, name, isHot, oftenFails) {
    let ways = [];
    let table = null;
    if (kind === "lanes") ways = lanes.owners.filter(Boolean).map((owner) => owner.way);
    if (kind === "table") {
      plan.table ??= this.findTable(plan);
      ({ ways, table } = plan.table);
      if (!table) return null;
    }
    const guard = this.guard(plan, ways, isHot, oftenFails);
    const depth = this.stack.length - 1;
    const features = (above) => this.features(plan, ways, above, isHot);
    if (kind === "constant") return { guard, depth, answer: [plan.otherwise, ...RETURN_TOP], table: [] };
    if (kind === "lanes") return { guard, depth, answer: this.lanesAnswer(plan, lanes, features), table: [] };
    const usedMemory = this.usedMemory;
    const index = (above) => {
      const groups = plan.parts[RECIPIENT] ? [...this.group(groupNumbers(plan)), 8, "SHL", "ADD"] : [];
      return [table.length, ...features(above + 1), ...groups, "MOD"];
    };
    let answer;
    if (table.length <= 32) {
      answer = [wordOf(table), ...index(1), "BYTE", ...RETURN_TOP];
    } else {
      answer = [1, ...index(1), `@${name}`, "ADD"];
      answer.push(...(this.usedMemory ? [63, "CODECOPY", 32, 32] : [31, "CODECOPY", "MSIZE", 0]), "RETURN");
    }
    this.usedMemory = usedMemory;
    return { guard, depth, answer, table: table.length > 32 ? table : [] };
  }

  /** A number that is too low borrows from the next, but it has failed its own test, so the result is still not 0. */
  guard(plan, ways, isHot, oftenFails) {
    let addend = plan.shared ? sum(ways.map((way) => shifted(way.addend, way.shift))) : 0n;
    let mask = 0n;
    for (let axis = 0; axis < RECIPIENT; axis++) {
      this.guards[axis].get(plan.box[axis]).forEach((test, slot) => {
        addend += shifted(test.addend, this.axes[axis].shift + HALF * slot);
        mask |= shifted(test.mask, this.axes[axis].shift + HALF * slot);
      });
    }
    addend = BigInt.asUintN(HALF * plan.guardCopies, addend);
    const code = this.numbers(plan.guardCopies, 0, isHot);
    const isReused = oftenFails || (plan.rules.length > 0 && !plan.shared);
    if (plan.guardCopies === 2 && isReused && !this.stack.includes("doubled")) {
      this.stack.push("doubled");
      code.push("DUP1");
    }
    if (addend) code.push(addend, "ADD");
    if (plan.shared) {
      this.stack.push("compared");
      code.push("DUP1");
    }
    code.push(mask, "AND", this.copy("key", 1), "OR");
    if (plan.payeeTest.code) code.push(plan.payeeTest.code, "OR");
    this.usedMemory ||= plan.payeeTest.uses_memory;
    return code;
  }

  /** Return code that gives a word with the features at their positions. */
  features(plan, ways, above, isHot) {
    const maskOf = (some) => sum(some.map((way) => shifted(2 ** way.width - 1, way.shift + way.bit)));
    if (ways.length === 0) return [0];
    if (plan.shared) return [this.copy("compared", above), maskOf(ways), "AND"];
    const word = (some, height) => {
      const addend = sum(some.map((way) => shifted(way.addend, way.shift)));
      const copies = some.some((way) => way.slot & 1) ? 2 : 1;
      return [...this.numbers(copies, height, isHot), ...(addend ? [addend, "ADD"] : []), maskOf(some), "AND"];
    };
    const [first, second] = [0, 1].map((number) => ways.filter((way) => way.slot >> 1 === number));
    if (second.length === 0) return word(first, above);
    return [...word(first, above), ...word(second, above + 1), SECOND_WORD_SHIFT, "SHR", "ADD"];
  }

  /** Return the ways to compute the features that give the shortest table, and that table. */
  findTable(plan) {
    const verdictOf = (rules) => plan.rules[lowest(rules)]?.verdict ?? plan.otherwise;
    let best = { ways: [], table: null };
    for (let attempt = 0; attempt < TABLE_TRIES; attempt++) {
      const ways = plan.features.map((feature) => feature[attempt && Math.floor(this.random() * feature.length)]);
      const dimensions = [];
      plan.parts.forEach((_, axis) => {
        const choices = membersOf(plan.box[axis]).map((index) => {
          const own = ways.filter((way) => way.axis === axis);
          const keys = own.map((way) => shifted(valueOf(way, this.axes[axis].starts[index]), way.position));
          const key = axis === RECIPIENT ? shifted(groupNumbers(plan)[index], 8) : sum(keys);
          return { key, rules: rulesAllowing(plan, axis, index) };
        });
        dimensions.push([...new Map(choices.map((choice) => [choice.key, choice])).values()]);
      });
      const table = shortestTable(dimensions, verdictOf, best.table?.length ?? LONGEST_TABLE);
      if (table) best = { ways, table };
    }
    return best;
  }

  /**
   * Return code that matches all the rules at once, each in a lane of one word. A remainder packs the features, and a
   * product copies them to each lane. A lane keeps its top bit if no feature differs from what its rule requires.
   */
  lanesAnswer(plan, { width, base, owners }, features) {
    const topOf = (lane) => base + width * (lane + 1) - 1;
    let required = 0n;
    let tested = 0n;
    plan.rules.forEach((rule, lane) => {
      for (const { way } of owners.filter(Boolean)) {
        const classes = membersOf(rule.sets[way.axis] & plan.box[way.axis]);
        const values = new Set(classes.map((index) => valueOf(way, this.axes[way.axis].starts[index])));
        if (values.size > 1) continue;
        const at = base + width * lane + ((way.position + width - base) % width);
        tested |= shifted(1, at);
        required |= shifted([...values][0], at);
      }
    });
    const tops = plan.rules.map((_, lane) => shifted(1, topOf(lane)));
    const copier = sum(Array.from({ length: plan.rules.length + (base > 0) }, (_, lane) => shifted(1, width * lane)));
    const choices = [0n, ...tops].map((key, index) => ({ key, rules: index }));
    const table = shortestTable([choices], (index) => plan.rules[index - 1]?.verdict ?? plan.otherwise, 33);
    const code = [wordOf(table), table.length, sum(tops), shifted(1, width) - 1n, ...features(4), "MOD", copier, "MUL"];
    code.push(required, "XOR", tested, "AND", "DUP2", "SUB", "AND");

    // An axis that no single bit describes shifts a word, which brings each rule's bit for it to the top of its lane.
    const allowed = (axis) => {
      const bits = (rule, lane) => membersOf(rule.sets[axis]).map((index) => shifted(1, topOf(lane) - index));
      return sum(plan.rules.flatMap(bits));
    };
    for (const [{ axis, width: bits }] of plan.features) {
      const at = NUMBERS_AT + 31 - this.axes[axis].shift / 8;
      if (axis < NUMBERS && bits > 1) code.push(allowed(axis), at, "CALLDATALOAD", 0, "BYTE", "SHL", "AND");
    }
    if (plan.parts[RECIPIENT]) {
      const groups = wordOf(membersOf(this.axes[RECIPIENT].full));
      code.push(allowed(RECIPIENT), groups, this.groupLookup, "SHL", "AND");
    }
    return [...code, "DUP1", 0, "SUB", "AND", "MOD", "BYTE", ...RETURN_TOP];
  }
}

/** Return a bit for each of a plan's rules that allows a class, and one more for the verdict if none matches. */
function rulesAllowing(plan, axis, index) {
  return plan.rules.reduce((all, rule, at) => all | (((rule.sets[axis] >> index) & 1) << at), 1 << plan.rules.length);
}

/** Return a number for each group of recipients, which is the same for groups that the rules treat alike. */
function groupNumbers(plan) {
  const rules = membersOf(255).map((index) => rulesAllowing(plan, RECIPIENT, index));
  return rules.map((own) => rules.indexOf(own));
}

module.exports = { Writer };
