import { readFileSync } from "node:fs";
import { Script } from "node:vm";

/** A CommonJS chunk as a script that gives its module function. The build and the launcher share this. */
export function chunkScript(filename: string, cachedData?: Buffer): Script {
  const source = readFileSync(filename, "utf8");
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  return new Script(wrapped, { filename, cachedData });
}
