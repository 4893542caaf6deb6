import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writing } from "./errors.js";

/** Runs `use` on a temporary folder that holds these files and that only its owner can read. */
export function withTempFiles<T>(
  files: Record<string, string | Uint8Array>,
  use: (folder: string) => T,
): T {
  const parent = process.getBuiltinModule("node:os").tmpdir();
  const folder = writing(parent, () => mkdtempSync(join(parent, "peaks-")));
  try {
    for (const [path, content] of Object.entries(files)) {
      writing(folder, () => {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), content);
      });
    }
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
