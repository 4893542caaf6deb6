import { defineConfig } from "tsup";

/** How every library is built: one ES module and its types. */
export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  tsconfig: "../../tsconfig.library.json",
  // Sibling packages are read through their built types, which is far quicker than their source.
  dts: { compilerOptions: { customConditions: [] } },
  clean: true,
  silent: true,
});
