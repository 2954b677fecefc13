// Prices the loans, the pools and the reports by belief propagation.
//
// A plan is relaxed to a walk of all the capital through the tokens, whose weight is its growth to the power `beta`.
// The walk, each token's oracle and each resource are solved exactly on their own, and exchange messages until they
// agree. The result says what a state's future is worth, given the reports and the resources that it has left.

const { STEPS, TOKENS, REPORTS, RESOURCES, moves, quotes, swapped } = require("./moves.js");

const CELLS = TOKENS * REPORTS; // A cell is a token with one of its reports.
const TINY = 1e-100;
const SALVAGE = 0.3; // what capital is worth when a loan is too small to take it along
const LEAST_GROWTH = 0.97; // of a move that is worth trying
const USUAL_GROWTH = 1.05; // by which weights are scaled, so that they do not overflow
const table = (width, value = 0) => Array.from({ length: STEPS + 1 }, () => new Float64Array(width).fill(value));

/** Each token's reports, from the lowest quote to the highest. */
const ascending = quotes.map((own) => [...own.keys()].sort((a, b) => own[a] - own[b]));
const orders = Int32Array.from(ascending.flatMap((order, token) => order.map((report) => token * REPORTS + report)));

/** `reach[move * REPORTS + i]` is how many of the collateral's lowest quotes suit the debt's i-th lowest. */
const reach = Int8Array.from(
  moves.flatMap(({ from, to, trigger }) =>
    ascending[from].map((report) => quotes[to].filter((quote) => quotes[from][report] / quote > trigger).length),
  ),
);

/** Scale a run of values to a sum of 1, and keep them above 0. */
function normalise(values, start = 0, length = values.length) {
  let sum = 0;
  for (let i = start; i < start + length; i++) sum += values[i];
  for (let i = start; i < start + length; i++) values[i] = values[i] / (sum || 1) + TINY;
}

/** Return what turns a share of the walks into odds. It has a floor, which keeps the messages stable. */
const absence = (share) => Math.max(0.2, 1 - share);

/** The messages. Each table has a row for each step. */
class Prices {
  // The walk's weights before and after it arrives in a cell, and before and after it leaves one, at each step.
  toArrival = table(CELLS);
  fromArrival = table(CELLS);
  toDeparture = table(CELLS);
  fromDeparture = table(CELLS);
  // An oracle's weights: that it has not passed a report before a step, and of its future from that report after it.
  past = table(CELLS, 1);
  future = table(CELLS, 1);
  // The odds that the walk wants a resource at a step, and their sum over all steps.
  demand = table(RESOURCES);
  totalDemand = new Float64Array(RESOURCES);
  // The odds that the walk arrives in a cell at a step, and leaves at each of that token's reports.
  visits = table(CELLS * REPORTS);
  // Each move's own weight at a step, and the share of the walks that take it.
  weights = table(moves.length);
  flows = table(moves.length);
  // The step at which the walk starts, the oracles' weights before it, and the odds that a resource is gone by then.
  start = 0;
  opening = Float64Array.from({ length: CELLS }, (_, cell) => +(cell % REPORTS === 0));
  gone = new Float64Array(RESOURCES);

  constructor() {
    this.toArrival[0][0] = 1;
  }

  copy() {
    return Object.assign(new Prices(), structuredClone({ ...this }));
  }

  /** Start the walk at a later step, from the shares of a beam's states that have each cell and each resource. */
  resume(step, { arrivals, posted, used }) {
    this.start = step;
    this.toArrival[step] = arrivals.map((share, cell) => share && share / this.fromArrival[step][cell]);
    this.opening = posted.map((share, cell) => share / this.future[step - 1][cell]);
    for (let token = 0; token < TOKENS; token++) normalise(this.opening, token * REPORTS, REPORTS);
    for (let resource = 0; resource < RESOURCES; resource++) {
      let later = 0;
      for (let t = step; t < STEPS; t++) later += this.demand[t][resource];
      this.gone[resource] = (used[resource] / Math.max(1e-6, 1 - used[resource])) * (1 + later);
      this.totalDemand[resource] = this.gone[resource] + later;
    }
  }

  /** Set the weights, given the logarithm of the capital that is expected before each step. */
  expect(schedule, beta) {
    this.beta = beta;
    this.powers = Float64Array.from(quotes.flat(), (quote) => quote ** beta);
    for (let step = 0; step < STEPS; step++) {
      const capital = Math.exp(schedule[step]);
      moves.forEach((move, index) => {
        const share = Math.min(1, move.mostPaid / capital);
        const growth = move.isSwap ? swapped(move, capital) / capital : share * move.rate + SALVAGE * (1 - share);
        this.weights[step][index] = growth < LEAST_GROWTH ? 0 : (growth / USUAL_GROWTH) ** beta;
      });
    }
  }

  /** Return the weight of a move at a step, less for what the other steps want of its resource. */
  weightOf(step, index) {
    const resource = moves[index].resource;
    return this.weights[step][index] / (1 + Math.max(0, this.totalDemand[resource] - this.demand[step][resource]));
  }

  /** Sum the walks up to each step. `paying` and `gaining` are in the order of the quotes. */
  walkForward() {
    const { powers } = this, paying = new Float64Array(CELLS), anyhow = new Float64Array(TOKENS);
    const gaining = new Float64Array(CELLS), bySwap = new Float64Array(TOKENS);
    for (let step = this.start; step < STEPS; step++) {
      const arrival = this.toArrival[step], departure = this.toDeparture[step], next = this.toArrival[step + 1];
      const past = this.past[step], future = this.future[step];
      for (let token = 0; token < TOKENS; token++) {
        anyhow[token] = 0;
        for (let cell = token * REPORTS, sum = 0; cell < (token + 1) * REPORTS; cell++) {
          sum += arrival[cell] * past[cell];
          departure[cell] = sum * future[cell];
          anyhow[token] += departure[cell] / REPORTS;
        }
      }
      for (let place = 0; place < CELLS; place++) paying[place] = departure[orders[place]] * powers[orders[place]];
      gaining.fill(0);
      bySwap.fill(0);
      for (let index = 0; index < moves.length; index++) {
        if (!this.weights[step][index]) continue;
        const { from, to, isSwap } = moves[index], weight = this.weightOf(step, index);
        if (isSwap) bySwap[to] += weight * anyhow[from];
        else {
          for (let i = REPORTS - 1; i >= 0 && reach[index * REPORTS + i]; i--) {
            gaining[to * REPORTS + reach[index * REPORTS + i] - 1] += weight * paying[from * REPORTS + i];
          }
        }
      }
      for (let token = 0; token < TOKENS; token++) {
        for (let place = (token + 1) * REPORTS - 1, sum = 0; place >= token * REPORTS; place--) {
          sum += gaining[place];
          next[orders[place]] = sum / powers[orders[place]] + bySwap[token] / REPORTS;
        }
      }
      normalise(next);
    }
  }

  /** Sum the walks from each step on, and find the flows. */
  walkBackward() {
    const { powers } = this, gaining = new Float64Array(CELLS), anyhow = new Float64Array(TOKENS);
    const paying = new Float64Array(CELLS), bySwap = new Float64Array(TOKENS);
    const before = new Float64Array(CELLS), anyBefore = new Float64Array(TOKENS);
    this.fromDeparture[STEPS].fill(1 / REPORTS);
    for (let step = STEPS; step >= 0; step--) {
      const arrival = this.fromArrival[step], departure = this.fromDeparture[step];
      const past = this.past[step], future = this.future[step];
      for (let token = 0; token < TOKENS; token++) {
        for (let cell = (token + 1) * REPORTS - 1, sum = 0; cell >= token * REPORTS; cell--) {
          sum += departure[cell] * future[cell];
          arrival[cell] = sum * past[cell];
        }
      }
      if (step === this.start) break;
      const flows = this.flows[step - 1].fill(0), earlier = this.toDeparture[step - 1];
      for (let token = 0; token < TOKENS; token++) {
        anyhow[token] = anyBefore[token] = 0;
        for (let place = token * REPORTS, sum = 0; place < (token + 1) * REPORTS; place++) {
          const cell = orders[place];
          gaining[place] = sum += arrival[cell] / powers[cell];
          before[place] = earlier[cell] * powers[cell];
          anyhow[token] += arrival[cell] / REPORTS;
          anyBefore[token] += earlier[cell] / REPORTS;
        }
      }
      paying.fill(0);
      bySwap.fill(0);
      for (let index = 0; index < moves.length; index++) {
        if (!this.weights[step - 1][index]) continue;
        const { from, to, isSwap } = moves[index], weight = this.weightOf(step - 1, index);
        if (isSwap) {
          bySwap[from] += weight * anyhow[to];
          flows[index] = weight * anyhow[to] * anyBefore[from];
        } else {
          for (let i = REPORTS - 1; i >= 0 && reach[index * REPORTS + i]; i--) {
            const onward = weight * gaining[to * REPORTS + reach[index * REPORTS + i] - 1];
            paying[from * REPORTS + i] += onward;
            flows[index] += onward * before[from * REPORTS + i];
          }
        }
      }
      const previous = this.fromDeparture[step - 1];
      for (let place = 0; place < CELLS; place++) {
        previous[orders[place]] = paying[place] * powers[orders[place]] + bySwap[(place / REPORTS) | 0] / REPORTS;
      }
      normalise(previous);
      normalise(flows);
    }
  }

  /** Tell the resources how the walk wants to use them. */
  updateResources(rate) {
    const shares = new Float64Array(RESOURCES), totals = this.gone.slice();
    for (let step = this.start; step < STEPS; step++) {
      const demand = this.demand[step], flows = this.flows[step];
      shares.fill(0);
      for (let index = 0; index < moves.length; index++) shares[moves[index].resource] += flows[index];
      for (let resource = 0; resource < RESOURCES; resource++) {
        const rivals = 1 + Math.max(0, this.totalDemand[resource] - demand[resource]);
        demand[resource] += rate * ((shares[resource] * rivals) / absence(shares[resource]) - demand[resource]);
        totals[resource] += demand[resource];
      }
    }
    this.totalDemand = totals;
  }

  /** Tell the oracles how the walk wants to use them. */
  updateVisits(rate) {
    for (let step = this.start; step <= STEPS; step++) {
      const arrival = this.toArrival[step], departure = this.fromDeparture[step], visits = this.visits[step];
      let total = 0;
      const present = new Float64Array(TOKENS);
      for (let cell = 0; cell < CELLS; cell++) {
        const weight = arrival[cell] * this.fromArrival[step][cell];
        present[(cell / REPORTS) | 0] += weight;
        total += weight;
      }
      for (let cell = 0; cell < CELLS; cell++) {
        const first = cell - (cell % REPORTS);
        const share = arrival[cell] / total / absence(present[first / REPORTS] / total);
        for (let j = cell - first; j < REPORTS; j++) {
          visits[cell * REPORTS + j] += rate * (share * departure[first + j] - visits[cell * REPORTS + j]);
        }
      }
    }
  }

  /** Sum a token's series of visits, whose reports never go back. */
  updateOracle(token) {
    const first = token * REPORTS, at = this.opening.slice(first, first + REPORTS);
    for (let step = STEPS; step > this.start; step--) {
      const later = this.future[step], future = this.future[step - 1], visits = this.visits[step];
      for (let cell = first + REPORTS - 1, sum = 0; cell >= first; cell--) {
        for (let j = cell - first; j < REPORTS; j++) sum += visits[cell * REPORTS + j] * later[first + j];
        future[cell] = later[cell] + sum;
      }
      normalise(future, first, REPORTS);
    }
    for (let step = this.start; step <= STEPS; step++) {
      const past = this.past[step], future = this.future[step], visits = this.visits[step];
      let total = 0;
      for (let i = 0; i < REPORTS; i++) total += at[i] * future[first + i];
      for (let i = 0, sum = 0; i < REPORTS; i++) past[first + i] = (sum += at[i]) / total;
      for (let i = 0; i < REPORTS; i++) {
        for (let j = i; j < REPORTS; j++) at[j] += past[first + i] * total * visits[(first + i) * REPORTS + j];
      }
      normalise(at);
    }
  }

  /** Return what the resources and the cells are worth after a step, as logarithms of the final wealth. */
  outlook(step) {
    const worth = (weight) => Math.log(weight) / this.beta, later = new Float64Array(RESOURCES);
    for (let t = step + 1; t < STEPS; t++) for (let r = 0; r < RESOURCES; r++) later[r] += this.demand[t][r];
    const future = this.future[step + 1], departure = this.fromDeparture[step + 1];
    const resting = future.map(worth), onward = new Float64Array(CELLS);
    for (let token = 0; token < TOKENS; token++) {
      for (let cell = (token + 1) * REPORTS - 1, sum = 0; cell >= token * REPORTS; cell--) {
        onward[cell] = worth((sum += departure[cell] * future[cell]));
      }
    }
    return { costs: later.map((odds) => worth(1 + odds)), resting, onward };
  }

  /** Exchange the messages once, and move each by `rate` of the way to its new value. */
  iterate(rate) {
    this.walkForward();
    this.walkBackward();
    this.updateResources(rate);
    this.updateVisits(rate);
    for (let token = 0; token < TOKENS; token++) this.updateOracle(token);
  }
}

module.exports = { Prices };
