// The loans, and both sides of each pool, as moves from one token to another. Amounts are in dollars at market prices.

const { problem } = require("../search.js");
const { tokens, loans, pools } = problem;

const dollars = (token, amount) => (amount * tokens[token].price) / 1e12;

/** `quotes[token][report]` is the reported price, against the market's. */
const quotes = tokens.map(({ reports, price }) => reports.map((report) => report / price));

// A move uses up its `resource`. It needs the quotes' ratio, of the token paid to the token gained, above `trigger`.
const liquidations = loans.map((loan, index) => {
  const debt = dollars(loan.debt_token, loan.debt), collateral = dollars(loan.collateral_token, loan.collateral);
  const lltv = loan.lltv / 1e18;
  return {
    isSwap: false,
    index,
    side: 0,
    resource: index,
    from: loan.debt_token,
    to: loan.collateral_token,
    mostPaid: debt,
    mostGained: collateral,
    rate: 1 / (0.7 + 0.3 * lltv),
    logRate: -Math.log(0.7 + 0.3 * lltv),
    trigger: ((collateral * lltv) / debt) * (1 + 1e-6),
  };
});

const swaps = pools.flatMap((pool, index) =>
  [0, 1].map((side) => {
    const from = pool.tokens[side], to = pool.tokens[1 - side];
    const mostGained = dollars(to, pool.reserves[1 - side]);
    const rate = (0.997 * mostGained) / dollars(from, pool.reserves[side]);
    const resource = loans.length + index;
    const logRate = Math.log(rate), mostPaid = Infinity;
    return { isSwap: true, index, side, resource, from, to, mostPaid, mostGained, rate, logRate, trigger: 0 };
  }),
);

/** Return what a swap brings for an amount. */
const swapped = (move, amount) => (move.rate * amount) / (1 + (move.rate * amount) / move.mostGained);

module.exports = {
  STEPS: problem.max_steps,
  TOKENS: tokens.length,
  REPORTS: quotes[0].length,
  RESOURCES: loans.length + pools.length,
  capital: dollars(0, tokens[0].balance),
  moves: [...liquidations, ...swaps],
  quotes,
  swapped,
};
