// Writes v8.txt in each folder named: what transcribe returns for hone.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const traps = [
  [/^unreachable/, "unreachable"],
  [/memory access out of bounds|data segment/, "out of bounds memory access"],
  [/by zero/, "integer divide by zero"],
  [/unrepresentable/, "integer overflow"],
  [/table (index|access)|element segment/, "out of bounds table access"],
  [/null function|signature mismatch/, "indirect call type mismatch"],
];

function transcribe(folder) {
  const lines = [];
  const attempt = (action) => {
    try {
      const result = action();
      lines.push("returned");
      return result;
    } catch (error) {
      lines.push(traps.find(([pattern]) => pattern.test(error.message))?.[1] ?? error.message);
    }
  };
  const imports = { host: { log: (x) => lines.push(x) } };
  const compile = (name) => new WebAssembly.Module(readFileSync(join(folder, `${name}.wasm`)));
  const instantiate = (module) => new WebAssembly.Instance(module, imports).exports;

  const support = instantiate(compile("support"));
  const subject = compile("subject");
  for (const { module } of WebAssembly.Module.imports(subject)) imports[module] = support;
  imports.subject = attempt(() => instantiate(subject));
  if (!imports.subject) return lines;
  const calls = Object.entries(instantiate(compile("driver")));
  for (const [name, call] of [...calls, ...calls]) {
    lines.push(name);
    attempt(call);
  }
  lines.push(`memory ${createHash("sha256").update(new Uint8Array(imports.subject.memory.buffer)).digest("hex")}`);
  return lines;
}

for (const folder of process.argv.slice(2)) writeFileSync(join(folder, "v8.txt"), `${transcribe(folder).join("\n")}\n`);
