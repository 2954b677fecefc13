// Runs each exported `test_...` function of the given files, after the file's `setUp`.
// With --json it prints only the tests that passed and the contract's exports, and so nothing that the contract logged.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const { values, positionals: files } = parseArgs({ options: { json: { type: "boolean" } }, allowPositionals: true });
const say = values.json ? () => {} : console.log;
const exported = () =>
  WebAssembly.Module.exports(new WebAssembly.Module(readFileSync("target/contract.wasm")))
    .filter(({ kind }) => kind === "function")
    .map(({ name }) => name);
const passed = [];
let failed = 0;
for (const file of files) {
  const suite = await import(pathToFileURL(file));
  for (const name of Object.keys(suite).filter((name) => name.startsWith("test_"))) {
    try {
      await suite.setUp?.();
      await suite[name]();
      passed.push(`${file}::${name}`);
      say(`ok     ${name}`);
    } catch (error) {
      failed++;
      const place = error?.stack?.split("\n").find((line) => line.includes(file)) ?? "";
      say(`FAILED ${name}: ${error?.message}\n${place}`);
    }
  }
}
console.log(values.json ? JSON.stringify({ passed, exports: exported() }) : `${passed.length} passed; ${failed} failed`);
process.exitCode = failed && !values.json ? 1 : 0;
