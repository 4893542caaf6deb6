import { readFileSync, statSync } from "node:fs";
import { Script } from "node:vm";

// A chunk's cache file holds the name of the Node that compiled it, the chunk's source, and then
// V8's bytecode. V8 itself compares only the source's length and its own version, and crashes on
// bytecode from another Node with the same V8. So both are compared here in full.

const thisNode = `${process.version} ${process.platform} ${process.arch} ${statSync(process.execPath).size}`;

function savedBytecode(filename: string, header: Buffer): Buffer | undefined {
  try {
    const saved = readFileSync(`${filename}.v8`);
    const fits = saved.length > header.length && header.equals(saved.subarray(0, header.length));
    return fits ? saved.subarray(header.length) : undefined;
  } catch {
    return undefined;
  }
}

function headerFor(source: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`${thisNode} ${source.length}\n`), source]);
}

/** A CommonJS chunk as a script that gives its module function. It is compiled unless its cache fits. */
export function chunkScript(filename: string): Script {
  const source = readFileSync(filename);
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  return new Script(wrapped, { filename, cachedData: savedBytecode(filename, headerFor(source)) });
}

/** The content of a chunk's cache file. */
export function cacheOf(filename: string, script: Script): Buffer {
  return Buffer.concat([headerFor(readFileSync(filename)), script.createCachedData()]);
}
