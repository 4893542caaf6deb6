import { readFileSync, statSync } from "node:fs";
import { Script } from "node:vm";

// A chunk's cache file holds the name of the Node that compiled it, the chunk's source, and then
// V8's bytecode. V8 itself compares only the source's length and its own version, and crashes on
// bytecode from another Node with the same V8. So both are compared here in full.

const thisNode = `${process.version} ${process.platform} ${process.arch} ${statSync(process.execPath).size}`;

const headerFor = (source: string): string => `${thisNode} ${source.length}\n${source}`;

function savedBytecode(filename: string, source: string): Buffer | undefined {
  try {
    const [saved, header] = [readFileSync(`${filename}.v8`), headerFor(source)];
    const start = Buffer.byteLength(header);
    const fits = saved.length > start && saved.toString("utf8", 0, start) === header;
    return fits ? saved.subarray(start) : undefined;
  } catch {
    return undefined;
  }
}

/** A CommonJS chunk as a script that gives its module function. It is compiled unless its cache fits. */
export function chunkScript(filename: string): Script {
  const source = readFileSync(filename, "utf8");
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  return new Script(wrapped, { filename, cachedData: savedBytecode(filename, source) });
}

/** The content of a chunk's cache file. */
export function cacheOf(filename: string, script: Script): Buffer {
  const header = Buffer.from(headerFor(readFileSync(filename, "utf8")));
  return Buffer.concat([header, script.createCachedData()]);
}
