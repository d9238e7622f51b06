// Measures V8, as the "run" of package runner does: v8.mjs MODULE [ARG...]
import { readFileSync, writeSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const source = readFileSync(args[0]);

const before = process.cpuUsage();
const module = new WebAssembly.Module(source);
const { user, system } = process.cpuUsage(before);

const start = performance.now();
const wasi = new WASI({ version: "preview1", args, preopens: { "/": "." } });
const status = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));
writeSync(3, JSON.stringify({ compile: (user + system) / 1e6, run: (performance.now() - start) / 1e3 }));
process.exit(status);
