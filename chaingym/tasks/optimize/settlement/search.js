// What the reference solvers share. Each reads problem.json, and prints a plan.

const fs = require("fs");

exports.problem = JSON.parse(fs.readFileSync("problem.json", "utf8"));

let state = 0x2545f491;

/** Return the next of a fixed sequence of numbers between 0 and 1, by xorshift. */
exports.random = () => {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 4294967296;
};
