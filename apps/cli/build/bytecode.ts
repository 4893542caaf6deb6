import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { cacheOf, chunkScript } from "../src/chunk-script.js";

/** Saves each chunk's bytecode beside it, for the launcher. */
export function saveBytecode(folder: string): void {
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".cjs"))) {
    // V8 would leave each function until its first call. The flag goes back before saving, as
    // bytecode is accepted only under the flags that it was saved with.
    setFlagsFromString("--no-lazy");
    const script = chunkScript(join(folder, name));
    setFlagsFromString("--lazy");
    writeFileSync(join(folder, `${name}.v8`), cacheOf(join(folder, name), script));
  }
}
