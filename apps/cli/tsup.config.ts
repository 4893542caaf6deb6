import { defineConfig } from "tsup";

/** Split CommonJS starts fastest: each command loads only the chunks that it uses. */
export default defineConfig({
  entry: { peaks: "src/main.ts" },
  format: "cjs",
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  splitting: true,
  noExternal: [/.*/],
  shims: true,
  // yargs mentions this, and it is a syntax error in CommonJS.
  define: { "import.meta.resolve": "undefined" },
  clean: true,
  silent: true,
  esbuildOptions(options) {
    options.conditions = ["peaks-source"];
    // proper-lockfile needs none of graceful-fs's patches, which are slow to load.
    options.alias = { "graceful-fs": "node:fs" };
  },
});
