import { defineConfig, type Options } from "tsup";
import { esbuildNotices } from "./scripts/notices.mjs";

/** How every library is built: one ES module and its types. */
export const library: Options = {
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  tsconfig: "../../tsconfig.library.json",
  // Sibling packages are read through their built types, which is far quicker than their source.
  dts: { compilerOptions: { customConditions: [] } },
  clean: true,
  silent: true,
};

/** How a library's programs are built: each as one file in `dist/` that needs no other but the rules for tokens. */
export function programs(...names: string[]): Options {
  return {
    entry: {
      ...Object.fromEntries(names.map((name) => [name, `src/programs/${name}.ts`])),
      "token-rules": "../text/src/programs/token-rules.ts",
    },
    format: "cjs",
    target: "node20",
    tsconfig: library.tsconfig,
    noExternal: [/./],
    splitting: false,
    shims: true,
    silent: true,
    esbuildPlugins: [esbuildNotices("dist")],
    esbuildOptions(options) {
      options.conditions = ["peaks-source"];
    },
  };
}

export default defineConfig(library);
