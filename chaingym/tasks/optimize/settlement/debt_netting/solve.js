// Finds the rings of trade, nests the long ones in larger ones, and anneals the order of the payments.

const { anneal } = require("./anneal.js");
const { nest } = require("./nests.js");
const { cover } = require("./rings.js");
const { plan, start } = require("./schedule.js");
const { debts } = require("../search.js").problem;

const MOVES = 6000; // for each debt

const { rings, loose } = cover();
start([...nest(rings), ...loose.map((payment) => [[payment]])]);
anneal(MOVES * debts.length);
console.log(JSON.stringify(plan()));
