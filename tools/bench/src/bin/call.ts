// Makes one library call in the current folder, and prints its result and its time.
import assert from "node:assert/strict";
import { createContext } from "@peaks/runtime-fs";
import { libraryCases } from "../cases/libraries.js";

async function main([name, scale]: string[]): Promise<void> {
  const prepare = libraryCases.find(({ line }) => line === name)?.call;
  assert(prepare, `There is no library case ${name}.`);
  const call = prepare(createContext({ project: "." }), Number(scale));
  const start = performance.now();
  const result = await call();
  console.error(`call-ms ${performance.now() - start}`);
  console.log(JSON.stringify(result));
}

main(process.argv.slice(2));
