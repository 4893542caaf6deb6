import { defineConfig } from "tsup";
import library from "../../tsup.library.js";

/** The library, and the two programs that run a check. Each of those is one file that needs no other. */
export default defineConfig([
  { ...library, clean: false },
  {
    entry: { supervisor: "src/programs/supervisor.ts", tap: "src/programs/tap.ts" },
    format: "cjs",
    target: "node20",
    tsconfig: "../../tsconfig.library.json",
    noExternal: [/./],
    splitting: false,
    shims: true,
    silent: true,
    esbuildOptions(options) {
      options.conditions = ["peaks-source"];
    },
  },
]);
