// Each member is a factor over its debts and claims, so belief propagation can choose each one's token.

const { Factor, maximise } = require("../beliefs.js");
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

const settings = {
  runs: 6,
  sweeps: Math.min(3000, 25 * members.length),
  window: 90,
  hot: 7,
  cold: 6,
  weak: 0.05,
  strong: 0.5,
  saturation: 1.3,
  damping: 0.15,
  noise: 0.3,
};
const second = maximise(members.map(factorOf), new Float64Array(debts.length), settings);
console.log(JSON.stringify(debts.map(({ tokens }, id) => tokens[second[id]])));
