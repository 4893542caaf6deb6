#!/usr/bin/env node
// Loads the CLI's chunks from the bytecode that the build saved beside each, so that a command spends
// no time compiling. Another version of Node rejects that bytecode and compiles the source instead.
import { readFileSync } from "node:fs";
import { chunkScript } from "./shell/chunk-script.js";

const loaded = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  if (!name.startsWith("./")) return process.getBuiltinModule(name);
  let chunk = loaded.get(name);
  if (!chunk) {
    chunk = { exports: {} };
    loaded.set(name, chunk);
    const file = __dirname + name.slice(1);
    const run = chunkScript(file, readFileSync(`${file}.v8`)).runInThisContext();
    run(chunk.exports, load, chunk, file, __dirname);
  }
  return chunk.exports;
}

load("./main.cjs");
