// Annealing each flow's chain of stages. It reads the task as JSON, and prints chains of several sizes for each flow.

const { readFileSync } = require("node:fs");
const { Writer } = require("./reference_code.js");
const { NUMBERS, RECIPIENT, Planner, count, guardsOf } = require("./reference_plan.js");

const MOST_STAGES = 7;
const STEPS = 1200; // of one run of annealing
const GROWTH_STEPS = 1600;
const ROUNDS = 12; // The price of a byte is corrected after each.
// A set of calls has an entry for each number, one for the flags, which are not independent, and one for the payees.
const FLAGS = NUMBERS;
const PAYEES = NUMBERS + 1;
const ENTRIES = NUMBERS + 2;

let state = 1;

function random() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
}

const below = (end) => Math.floor(random() * end);
const pick = (items) => items[below(items.length)];

function pickByWeight(weights) {
  let left = random() * weights.reduce((total, weight) => total + weight, 0);
  const index = weights.findIndex((weight) => (left -= weight) < 0);
  return Math.max(index, 0);
}

/** Return the chance of each set of outcomes, indexed by its bits. */
function chancesOfSets(chances) {
  const sums = new Float64Array(1 << chances.length);
  for (let set = 1; set < sums.length; set++) sums[set] = sums[set & (set - 1)] + chances[31 - Math.clz32(set & -set)];
  return sums;
}

/** Return the chance of each set of flags. Its low byte has the flags that may be 0, and its high byte those for 1. */
function chancesOfFlags(chances) {
  const sums = new Float64Array(1 << 16);
  chances.forEach((chance, flags) => {
    for (let free = 0; free < 256; free++) sums[((flags ^ 255) | free) + ((flags | free) << 8)] += chance;
  });
  return sums;
}

/** The search for one flow's chain. A chain is a list of plans, and the general matcher gets what they refuse. */
class Search {
  constructor(task, flow, guards) {
    this.task = task;
    this.flow = flow;
    this.guards = guards;
    this.planner = new Planner(task.axes, flow.rules, guards);
    this.sets = guards.map((guard) => [...guard.keys()]);
    this.chances = [...flow.numbers.map(chancesOfSets), chancesOfFlags(flow.flags), chancesOfSets(flow.payees)];
    this.scratch = Array.from({ length: MOST_STAGES + 1 }, () => new Int32Array(ENTRIES));
    this.chain = [];
    this.bySize = new Map();
  }

  stage(box, payeeTest) {
    box[RECIPIENT] = payeeTest.groups;
    const plan = this.planner.plan(box, payeeTest);
    if (plan) {
      plan.calls = box.slice(0, ENTRIES);
      plan.calls[FLAGS] = 0;
      for (let bit = 0; bit < 8; bit++) {
        plan.calls[FLAGS] |= ((box[NUMBERS + bit] & 1) | ((box[NUMBERS + bit] & 2) << 7)) << bit;
      }
      plan.calls[PAYEES] = payeeTest.payees;
    }
    return plan;
  }

  /** Return the chance that a call is in `calls` and in none of the first `end` stages. */
  chanceOutside(calls, chain, end, depth) {
    let chance = 1;
    for (let entry = 0; entry < ENTRIES; entry++) chance *= this.chances[entry][calls[entry]];
    if (chance < (depth ? 1e-6 : 1e-9)) return chance;
    const common = this.scratch[depth];
    for (let index = 0; index < end; index++) {
      const other = chain[index].calls;
      for (let entry = 0; entry < ENTRIES; entry++) common[entry] = calls[entry] & other[entry];
      chance -= this.chanceOutside(common, chain, index, depth + 1);
    }
    return chance;
  }

  /** Return a chain's gas, bytes and cost, when a byte costs `price` gas, and for each stage its answer and share. */
  measure(chain, price) {
    const result = { chain, gas: 0, size: 0, cost: 0, answers: [], shares: [] };
    let reach = 1;
    chain.forEach((plan, index) => {
      const share = this.chanceOutside(plan.calls, chain, index, 0);
      const costOf = (answer) => share * answer.gas + price * answer.size;
      const answer = plan.answers.reduce((best, other) => (costOf(other) < costOf(best) ? other : best));
      result.gas += reach * plan.guardGas + share * answer.gas;
      result.size += plan.guardSize + answer.size;
      result.answers.push(answer);
      result.shares.push(share);
      reach -= share;
    });
    result.gas += reach * this.task.general_gas;
    result.cost = result.gas + price * result.size;
    return result;
  }

  /** Return a stage around one call, which the chain refuses if a few draws find such a call. */
  seed(chain) {
    for (let tries = 300; ; tries--) {
      const box = this.flow.numbers.map((chances) => 1 << pickByWeight(chances));
      const flags = pickByWeight(this.flow.flags);
      for (let bit = 0; bit < 8; bit++) box.push(1 << ((flags >> bit) & 1));
      const payee = 1 << pickByWeight(this.flow.payees);
      const holds = (plan) => plan.payeeTest.payees & payee && box.every((set, axis) => set & plan.box[axis]);
      if (tries > 0 && chain.some(holds)) continue;
      const tests = this.flow.payee_tests.filter((test) => test.payees & payee);
      const plan = this.stage(box, random() < 0.5 ? tests[0] : pick(tests));
      if (plan) return plan;
    }
  }

  /** Return a set of an axis's classes that differs little from this one. */
  nearby(axis, set) {
    let best = set;
    let least = Infinity;
    for (let tries = 1 + below(this.sets[axis].length >> 2); tries >= 0; tries--) {
      const other = pick(this.sets[axis]);
      if (other !== set && count(other ^ set) < least) [best, least] = [other, count(other ^ set)];
    }
    return best;
  }

  /** Narrow a box so that it misses one of its rules, and loses few calls. */
  exclude(box, rule) {
    let best = null;
    let most = 0;
    for (const axis of rule.tested) {
      if (axis === RECIPIENT) continue;
      const room = box[axis] & ~rule.sets[axis];
      for (const set of room ? this.sets[axis] : []) {
        if (set & ~room) continue;
        const merit = (this.chanceOf(axis, set) / this.chanceOf(axis, box[axis])) * (1 + 0.2 * random());
        if (merit > most) [best, most] = [{ axis, set }, merit];
      }
    }
    if (best) box[best.axis] = best.set;
  }

  /** Return the chance of a set of classes of one number or flag. */
  chanceOf(axis, set) {
    if (axis < NUMBERS) return this.chances[axis][set];
    const barred = (~set & 1) | ((~set & 2) << 7);
    return this.chances[FLAGS][0xffff ^ (barred << (axis - NUMBERS))];
  }

  /** Return a changed stage, or null. */
  change(plan) {
    const box = plan.box.slice();
    let payeeTest = plan.payeeTest;
    do {
      const draw = random();
      const axis = random() < 0.75 ? below(NUMBERS) : below(RECIPIENT);
      if (draw < 0.06) payeeTest = pick(this.flow.payee_tests);
      else if (draw < 0.22) box[axis] = this.task.axes[axis].full;
      else box[axis] = this.nearby(axis, box[axis]);
    } while (random() < 0.25);
    if (random() < 0.35) {
      box[RECIPIENT] = payeeTest.groups;
      const { rules } = this.planner.live(box);
      const fresh = rules.filter((rule) => !plan.rules.includes(rule));
      if (fresh.length < 4) fresh.forEach((rule) => this.exclude(box, rule));
      if (rules.length > 0 && random() < 0.4) this.exclude(box, pick(rules));
    }
    return this.stage(box, payeeTest);
  }

  /**
   * Grow a stage to decide many of the calls that `earlier` stages refuse. A low `worth` favours a cheap stage.
   * A small box changes the chain's cost too little to guide a search, so this anneals the logarithm of its share.
   */
  grow(plan, earlier, worth, price) {
    const reach = 1 - this.measure(earlier, price).shares.reduce((total, share) => total + share, 0);
    const meritOf = (it) => {
      const share = Math.max(this.chanceOutside(it.calls, earlier, earlier.length, 0), 1e-12);
      const costOf = (answer) => answer.gas + it.guardGas + (price * (answer.size + it.guardSize)) / reach;
      const cost = Math.min(...it.answers.map(costOf));
      return Math.log(share) - (2 * cost) / worth - (cost > 2 * worth ? 20 : 0);
    };
    let merit = meritOf(plan);
    for (let step = 0; step < GROWTH_STEPS; step++) {
      const next = this.change(plan);
      const nextMerit = next ? meritOf(next) : -Infinity;
      const temperature = 0.3 * 0.05 ** (step / GROWTH_STEPS);
      if (nextMerit > merit + temperature * Math.log(random())) [plan, merit] = [next, nextMerit];
    }
    return plan;
  }

  /** Anneal a chain, changing mostly the stage at `focus`. Return the best measure. */
  anneal(chain, focus, price) {
    let now = this.measure(chain, price);
    let best = now;
    const hottest = (0.3 + 3 * random()) * (focus === 0 ? 1 : 0.4);
    for (let step = 0; step < STEPS; step++) {
      const index = random() < 0.5 ? focus : below(chain.length);
      const plan = this.change(now.chain[index]);
      if (!plan) continue;
      const next = this.measure(now.chain.with(index, plan), price);
      if (next.cost < now.cost - hottest * 0.02 ** (step / STEPS) * Math.log(random())) now = next;
      if (now.cost < best.cost) best = now;
    }
    return best;
  }

  /** Add, replace or reheat one stage of the best chain, and keep the result if it is better. */
  improve(price) {
    let chain = this.chain.slice();
    const draw = random();
    if (draw < 0.5 || chain.length === MOST_STAGES) chain.splice(below(chain.length), draw < 0.1 ? 2 : 1);
    let focus = below(chain.length);
    if (draw < 0.8 || chain.length === 0) {
      focus = random() < 0.5 ? chain.length : below(chain.length + 1);
      const copied = chain.length > 0 && random() < 0.3;
      const earlier = random() < 0.3 ? chain.slice() : chain.slice(0, focus);
      const start = copied ? pick(this.chain) : this.seed(earlier);
      chain.splice(focus, 0, this.grow(start, earlier, 50 * 10 ** random(), price));
    }
    chain = this.anneal(chain, focus, price).chain;
    const variants = [chain, this.chain];
    chain.forEach((plan, index) => {
      variants.push(chain.toSpliced(index, 1));
      if (index > 0) variants.push(chain.toSpliced(index - 1, 2, plan, chain[index - 1]));
    });
    const results = variants.map((variant) => this.measure(variant, price));
    for (const result of results) {
      const bucket = Math.round(result.size / 24);
      if (result.gas < (this.bySize.get(bucket)?.gas ?? Infinity)) this.bySize.set(bucket, result);
    }
    this.settle(price);
  }

  /** Continue from the chain that costs least at this price, and return its measure. */
  settle(price) {
    const costOf = (result) => result.gas + price * result.size;
    const best = [...this.bySize.values()].reduce((least, other) => (costOf(other) < costOf(least) ? other : least));
    this.chain = best.chain;
    return best;
  }

  /** Return the code of the chains that are best at prices near this one, and of the shortest. */
  write(price, name) {
    const factors = [0.4, 0.6, 0.8, 1, 1.2, 1.5, 2, 3, 6, 1e9];
    const results = new Set(factors.map((factor) => this.settle(price * factor)));
    const nearlyBest = this.measure(this.settle(price).chain, price).cost + 1.5;
    for (const result of this.bySize.values()) {
      if (result.gas + price * result.size < nearlyBest) results.add(result);
    }
    return [...results].map(({ chain, answers, shares }) => {
      const writer = new Writer(this.task, this.guards, random);
      let reach = 1;
      return chain.flatMap((plan, index) => {
        const share = shares[index];
        const options = [`${name}.${index}`, reach > 15 * price, index < chain.length - 1 && share < 0.73 * reach];
        const written = (answer) => writer.stage(plan, answer, ...options);
        const stage = written(answers[index]) ?? written(plan.answers.at(-1));
        if (!stage) return [];
        reach -= share;
        return [{ ...stage, guard: stage.guard.join(" "), answer: stage.answer.join(" "), name: options[0], share }];
      });
    });
  }
}

function main() {
  const task = JSON.parse(readFileSync(0, "utf8"));
  const guards = task.axes.slice(0, RECIPIENT).map(guardsOf);
  const searches = task.flows.map((flow) => new Search(task, flow, guards));
  const effort = task.flows.map((flow) => flow.weight ** 0.6);
  const totalEffort = effort.reduce((total, part) => total + part, 0);
  let price = 0.004; // in mean gas of the whole workload
  for (let round = 0; round < ROUNDS; round++) {
    searches.forEach((search, index) => {
      const runs = (task.runs * searches.length * effort[index]) / totalEffort / ROUNDS;
      for (let run = 0; run < runs; run++) search.improve(price / search.flow.weight);
    });
    const sizeAt = (at) => searches.reduce((total, search) => total + search.settle(at / search.flow.weight).size, 0);
    if (round > 0) price = Math.max(price * 0.7, 1e-4);
    while (sizeAt(price) > task.bytes) price *= 1.03;
  }
  const chains = searches.map((search, index) => search.write(price / search.flow.weight, `table${index}`));
  console.log(JSON.stringify(chains));
}

main();
