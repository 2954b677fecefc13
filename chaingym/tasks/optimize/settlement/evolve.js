// Breeds solutions by the belief propagation of beliefs.js. A child is a run whose priors lean towards what its parents
// agree on, so that it searches mostly where they differ.

const { gainOf, reinforce } = require("./beliefs.js");
const { random } = require("./search.js");

const POPULATION = 28;
const KIN = 0.05; // Of solutions that differ in less than this share of the choices, only the best is kept.

const between = ([low, high]) => low + (high - low) * random();
const differences = (a, b) => [...a.made.keys()].filter((choice) => a.made[choice] !== b.made[choice]);

/** Return a solution with each group of another's choices that improves it. No factor depends on two groups. */
function graft(factors, factorsOf, stock, scion) {
  const left = new Set(differences(stock, scion));
  let best = stock;
  for (const first of left) {
    const group = [first], made = best.made.slice();
    left.delete(first);
    for (const choice of group) {
      made[choice] ^= 1;
      for (const { choices } of factorsOf[choice]) group.push(...choices.filter((other) => left.delete(other)));
    }
    const gain = gainOf(factors, made);
    if (gain > best.gain) best = { gain, made };
  }
  return best;
}

/** Return the population with a newcomer, the best first. */
function admit(population, newcomer) {
  const kin = population.filter((member) => differences(member, newcomer).length < KIN * newcomer.made.length);
  if (kin.some((member) => member.gain >= newcomer.gain)) return population;
  const others = population.filter((member) => !kin.includes(member));
  return [...others, newcomer].sort((a, b) => b.gain - a.gain).slice(0, POPULATION);
}

/**
 * Return the best solution, whose `made` has a 0 or a 1 for each choice. `priors` has the log odds of each. `founders`
 * and `children` are settings of `reinforce`, with a `count` of runs, and ranges for the temperature and the pull.
 */
function evolve(factors, priors, { window, jitter, founders, children }) {
  for (const factor of factors) factor.prune(window);
  const factorsOf = priors.map((_, choice) => factors.filter((factor) => factor.choices.includes(choice)));
  let population = [];
  const breed = (parents, settings) => {
    const pull = parents.length && between(settings.pull) / parents.length;
    const leanings = priors.map((prior, choice) =>
      parents.reduce((sum, { made }) => sum + pull * (2 * made[choice] - 1), prior + between([-jitter, jitter])),
    );
    const child = reinforce(factors, leanings, { ...settings, temperature: between(settings.temperature) });
    for (const member of population) population = admit(population, graft(factors, factorsOf, member, child));
    population = admit(population, child);
  };
  for (let run = 0; run < founders.count; run++) breed([], founders);
  for (let run = 0; run < children.count; run++) {
    const parent = () => population[Math.floor(population.length * random() * between([0.5, 1]))];
    breed(Array.from({ length: 2 + (run % 4) }, parent), children);
  }
  return population[0];
}

module.exports = { evolve };
