// Each member is a factor over its debts and claims, so belief propagation can choose each one's token.

const { Factor } = require("../beliefs.js");
const { evolve } = require("../evolve.js");
const { transfer_fee, members, debts } = require("../search.js").problem;

/** A debt's choice is made if it is paid in its second token. A member's gain is its cost in dollars, negated. */
function factorOf({ funding_bps }, member) {
  const choices = [...debts.keys()].filter((id) => debts[id].debtor === member || debts[id].creditor === member);
  const gains = new Float64Array(1 << choices.length);
  funding_bps.forEach((bps, token) => {
    const owed = new Float64Array(gains.length);
    choices.forEach((id, bit) => {
      const { debtor, amount, tokens } = debts[id];
      const signed = debtor === member ? amount : -amount;
      for (let rest = 0; rest < 1 << bit; rest++) {
        owed[rest + (1 << bit)] = owed[rest] + (tokens[1] === token ? signed : 0);
        if (tokens[0] === token) owed[rest] += signed;
      }
    });
    owed.forEach((amount, pattern) => {
      if (amount > 0) gains[pattern] -= (transfer_fee + (amount * bps) / 1e4) / 1e6;
    });
  });
  return new Factor(choices, gains);
}

const effort = Math.min(1, members.length / 120);
const run = { temperature: [5.5, 7], saturation: 1.3, damping: 0.15, noise: 0.3 };
const settings = {
  window: 90,
  jitter: 0.04,
  founders: { ...run, count: Math.ceil(24 * effort), sweeps: 3000, weak: 0.05, strong: 0.5 },
  children: { ...run, count: Math.ceil(100 * effort), sweeps: 600, weak: 0, strong: 0.5, pull: [0.02, 0.2] },
};
const { made } = evolve(members.map(factorOf), debts.map(() => 0), settings);
console.log(JSON.stringify(debts.map(({ tokens }, id) => tokens[made[id]])));
