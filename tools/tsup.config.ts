import { defineConfig } from "tsup";

/** Builds the tool in the current folder, since Node 20 cannot run TypeScript. */
export default defineConfig({
  entry: ["src/bin/*.ts"],
  format: "cjs",
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  noExternal: [/.*/],
  shims: true,
  define: { "import.meta.dirname": "__dirname" },
  clean: true,
  silent: true,
  esbuildOptions(options) {
    options.conditions = ["peaks-source"];
    // jsonc-parser's CommonJS build cannot be bundled.
    options.mainFields = ["module", "main"];
  },
});
