#!/usr/bin/env node
// Loads the CLI's chunks from the bytecode that the build saved beside each, so that a command spends
// no time compiling. Under any other Node, or after an edit, the source is compiled instead.
import { chunkScript } from "./chunk-script.js";

const loaded = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  if (!name.startsWith("./")) return process.getBuiltinModule(name);
  let chunk = loaded.get(name);
  if (!chunk) {
    chunk = { exports: {} };
    loaded.set(name, chunk);
    const file = __dirname + name.slice(1);
    const run = chunkScript(file).runInThisContext();
    run(chunk.exports, load, chunk, file, __dirname);
  }
  return chunk.exports;
}

load("./main.cjs");
