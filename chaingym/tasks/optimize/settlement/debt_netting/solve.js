// Finds the rings of trade, and anneals a tour of the payments in which the rings nest in one another.

const { anneal } = require("./anneal.js");
const { count, plan } = require("./tour.js");

const MOVES = 10000; // for each payment

anneal(MOVES * count);
console.log(JSON.stringify(plan()));
