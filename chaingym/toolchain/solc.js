// The `solc` command over its WebAssembly build: node solc.js SOLJSON (--standard-json | --serve)
const fs = require("fs");
const path = require("path");
const threads = require("worker_threads");

const MAX_HEAP = 900 * 2 ** 20;
const MAX_SHELL_OUTPUT = 32 * 2 ** 20;

// Gives a function that makes a new instance of the compiler, with its own memory. Instances share only machine code,
// which V8 goes on optimising, so nothing that a request leaves in one can reach another.
function instances(file) {
  const text = fs.readFileSync(file, "utf8");
  const start = text.indexOf("\nvar Module = typeof Module");
  const code = new WebAssembly.Module(new Function(`${text.slice(0, start)}; return Module.wasmBinary;`)());
  const glue = new Function("Module", "require", "process", "__dirname", text.slice(start));
  const inert = { versions: process.versions, argv: [], on() {} }; // or each instance would leave a listener behind
  return () => {
    const solc = {
      instantiateWasm(imports, receive) {
        receive(new WebAssembly.Instance(code, imports));
        return solc.asm;
      },
    };
    glue(solc, require, inert, "");
    return solc;
  };
}

// Gives compile(input, read). An import that the input lacks is asked of `read`; solc itself can open no file.
function load(solc) {
  const compile = solc.cwrap("solidity_compile", "string", ["string", "number", "number"]);
  const allocate = solc.cwrap("solidity_alloc", "number", ["number"]);
  const reset = solc.cwrap("solidity_reset", null, []);
  let reader;
  const callback = solc.addFunction((_context, kind, name, contents, error) => {
    const found = solc.UTF8ToString(kind) === "source" ? reader(solc.UTF8ToString(name)) : undefined;
    const text = found ?? "File not found.";
    const size = solc.lengthBytesUTF8(text);
    const buffer = allocate(size);
    solc.stringToUTF8(text, buffer, size + 1);
    solc.setValue(found === undefined ? error : contents, buffer, "*");
  }, "viiiii");
  mirrorTable(solc);
  return (input, read) => {
    reader = read;
    const output = compile(input, callback, 0);
    reset();
    return output;
  };
}

// Each C++ call that may throw goes out through JavaScript and looks its target up, which is a third of all the time.
// Only `addFunction` changes the table, so after that its entries can be remembered.
function mirrorTable(solc) {
  const table = Object.values(solc.asm).find((exported) => exported instanceof WebAssembly.Table);
  const [get, entries] = [table.get.bind(table), new Array(table.length)];
  table.get = (index) => (entries[index] ??= get(index));
}

// The Solidity files of a pinned library, by the names that they are imported under.
const listings = new Map();
function library(prefix, folder) {
  if (!listings.has(prefix + folder)) {
    const names = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".sol"));
    listings.set(prefix + folder, new Map(names.map((name) => [prefix + name, path.join(folder, name)])));
  }
  return listings.get(prefix + folder);
}

function work() {
  const instance = instances(threads.workerData);
  let solc = instance();
  let compile = load(solc);
  threads.parentPort.on("message", ({ input, files, libraries, forShell }) => {
    const listed = Object.entries(libraries).map(([prefix, folder]) => library(prefix, folder));
    const read = (name) => {
      if (Object.hasOwn(files, name)) return files[name];
      const file = listed.map((names) => names.get(name)).find(Boolean);
      return file && fs.readFileSync(file, "utf8");
    };
    const output = compile(JSON.stringify(input), read);
    const tooLong = forShell && output.length > MAX_SHELL_OUTPUT;
    if (solc.HEAPU8.length > MAX_HEAP || tooLong) throw new Error("out of memory");
    threads.parentPort.postMessage(`{"output":${output.replaceAll("\n", "")}}`);
    if (forShell) compile = load((solc = instance()));
  });
  threads.parentPort.postMessage('{"ready":true}');
}

// One JSON line in, one out. The compiler has its own thread, so that this one can watch its CPU time.
function serve(file) {
  const worker = new threads.Worker(__filename, { workerData: file, resourceLimits: { stackSizeMb: 64 } });
  let watch;
  const reply = (line) => {
    clearInterval(watch);
    process.stdout.write(line + "\n");
  };
  worker.on("message", reply);
  worker.on("error", () => {});
  worker.on("exit", () => (watch ? reply('{"crashed":true}') : process.exit(1)));
  const lines = require("readline").createInterface({ input: process.stdin });
  lines.on("close", () => process.exit());
  lines.on("line", (line) => {
    const request = JSON.parse(line);
    const start = process.cpuUsage();
    watch = setInterval(() => {
      const { user, system } = process.cpuUsage(start);
      if (user + system > request.seconds * 1e6) reply(`{"overrun":"took over ${request.seconds} s of CPU time"}`);
    }, 100);
    worker.postMessage(request);
  });
}

if (!threads.isMainThread) work();
else if (process.argv.includes("--serve")) serve(process.argv[2]);
else process.stdout.write(load(require(process.argv[2]))(fs.readFileSync(0, "utf8"), () => undefined));
