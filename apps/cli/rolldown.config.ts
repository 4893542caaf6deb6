import { chmodSync, cpSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { defineConfig, type RolldownOptions } from "rolldown";
import { rolldownNotices } from "../../scripts/notices.mjs";
import { saveBytecode } from "./build/bytecode.js";

/** `gates` for a file in `packages/gates`, and nothing for a dependency that is worth a chunk. */
function libraryOf(file: string): string | undefined {
  if (/node_modules.(leven|stubborn-utils)\b/.test(file)) return "runtime-fs";
  const [name] = relative("../../packages", file).split(sep);
  return name === ".." ? undefined : name;
}

const resolving = {
  conditionNames: ["peaks-source", "node"],
  // proper-lockfile needs none of graceful-fs's patches, which are slow to load.
  alias: { "graceful-fs": "node:fs" },
  // jsonc-parser's main file is UMD, whose requires a bundler cannot follow.
  mainFields: ["module", "main"],
};

// Split CommonJS starts fastest. The libraries declare `sideEffects: false`, so rolldown looks
// through their index files, and a command loads only the files that it uses.
export default defineConfig([
  {
    input: { main: "src/main.ts" },
    platform: "node",
    preserveEntrySignatures: false,
    resolve: resolving,
    // yargs mentions `import.meta.resolve`, which CommonJS does not have.
    transform: { target: "node20.19", define: { "import.meta.resolve": "undefined" } },
    // This warns that some small chunks stay apart when a library's index is imported on demand.
    checks: { ineffectiveChunkOptimization: false },
    output: {
      format: "cjs",
      strict: true,
      cleanDir: true,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
      // A real `import()` would start Node's ES module loader, and ignore the saved bytecode.
      dynamicImportInCjs: false,
      // One character outside ASCII makes a whole chunk slower to read.
      charset: "ascii",
      comments: false,
      // Short names make the bytecode quicker to load. Lines stay, so that a chunk can still be read.
      minify: { compress: true, mangle: true, codegen: { removeWhitespace: false } },
      generatedCode: { symbols: false },
      // Each chunk costs two reads. So the files that load at start-up make one chunk, and so do
      // the files of a library that many commands share.
      codeSplitting: {
        includeDependenciesRecursively: false,
        groups: [
          { name: "start", tags: ["$initial"] },
          // These need git, which a hook that only looks up its session does not.
          { name: "checkpoints", test: /session.src.checkpoints.read/ },
          // Reading a request needs the records of its runs, and nothing that finds checks.
          { name: "runs", test: /checks.src.run.records/ },
          // Listing requests and naming commands need none of the rules.
          {
            name: "names",
            test: /gates.src.(actions|documents.(document|vocabulary))\.ts|requests.src.(list|copies.(place|team))\.ts/,
          },
          // A scan asks git one question, and follows no change.
          { name: "run-git", test: /git.src.(run|file-names)\.ts/ },
          // Few commands read TOML, and its parser must not come with the rest of runtime-fs.
          { name: "toml", test: /runtime-fs.src.toml|node_modules.smol-toml/ },
          { name: "policy", test: /requests.src.policy/ },
          { name: libraryOf, debugName: "libraries", minShareCount: 20 },
        ],
      },
    },
    plugins: [
      rolldownNotices("dist"),
      {
        name: "spare-assert",
        resolveId: (name, importer) =>
          name === "assert" && importer?.includes("signal-exit")
            ? resolve("build/unchecked-assert.cjs")
            : null,
      },
      {
        name: "finish-dist",
        writeBundle() {
          saveBytecode("dist");
          for (const folder of ["skills", "hooks"])
            cpSync(`../../${folder}`, `dist/${folder}`, { recursive: true });
          cpSync("../../packages/runtime-fs/config.schema.json", "dist/config.schema.json");
        },
      },
    ],
  },
  // Built apart, the launcher is one file that shares no chunk.
  {
    input: "src/launcher.ts",
    platform: "node",
    output: { format: "cjs", strict: true, file: "dist/peaks.cjs" },
    // npm sets this mode only when it installs, and a linked clone is rebuilt after that.
    plugins: [{ name: "executable", writeBundle: () => chmodSync("dist/peaks.cjs", 0o755) }],
  },
  // What other processes run or load, and the rules for tokens, each in one file.
  ...Object.entries({
    supervisor: "checks",
    tap: "checks",
    comparer: "prove",
    "token-rules": "text",
    "playwright-preload": "playwright-pool",
  }).map(
    ([name, library]): RolldownOptions => ({
      input: `../../packages/${library}/src/programs/${name}.ts`,
      platform: "node",
      resolve: resolving,
      plugins: [rolldownNotices("dist")],
      output: {
        format: "cjs",
        strict: true,
        file: `dist/${name}.cjs`,
        codeSplitting: false,
        comments: false,
      },
    }),
  ),
]);
