import { cpSync } from "node:fs";
import { build, defineConfig } from "tsup";
import { saveBytecode } from "./build/bytecode.js";
import { directImports } from "./build/direct-imports.js";

/** Split CommonJS starts fastest: each command loads only the chunks that it uses. */
export default defineConfig({
  entry: { main: "src/main.ts" },
  format: "cjs",
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  splitting: true,
  // This has rollup make the CommonJS. Otherwise sucrase does, and turns each `?.` and `??` into calls.
  treeshake: true,
  plugins: [
    {
      // rollup keeps `import()`, which would start Node's ES module loader.
      name: "require-chunks",
      renderChunk: (code) => ({
        code: code
          .replace(/\bimport\(("\.\/[^"]+")\)/g, "Promise.resolve().then(() => require($1))")
          // rollup would unwrap a lone default export, but its importer still asks for `default`.
          .replace(/^export default (?=require_\w+\(\);$)/m, "exports.default = "),
      }),
    },
  ],
  noExternal: [/.*/],
  // yargs mentions this, and it is a syntax error in CommonJS.
  define: { "import.meta.resolve": "undefined" },
  clean: true,
  silent: true,
  esbuildPlugins: [directImports()],
  async onSuccess() {
    saveBytecode("dist");
    cpSync("../../skills", "dist/skills", { recursive: true });
    cpSync("../../packages/runtime-fs/config.schema.json", "dist/config.schema.json");
    // Built apart, the launcher is one file that shares no chunk.
    await build({
      config: false,
      entry: { peaks: "src/launcher.ts" },
      format: "cjs",
      target: "node20",
      silent: true,
    });
  },
  esbuildOptions(options) {
    options.conditions = ["peaks-source"];
    // proper-lockfile needs none of graceful-fs's patches, which are slow to load.
    options.alias = { "graceful-fs": "node:fs" };
    // jsonc-parser's main file is UMD, whose requires a bundler cannot follow.
    options.mainFields = ["module", "main"];
  },
});
