// Keeps the licences of bundled packages beside the bundle, for rolldown and esbuild alike.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import license from "rollup-plugin-license";

const RULE = `\n\n${"=".repeat(80)}\n\n`;

/** Adds the packages that these source files belong to, to the notices in a folder. */
function addNotices(folder, sources) {
  const file = join(folder, "THIRD-PARTY-NOTICES.txt");
  const notices = new Set(existsSync(file) ? readFileSync(file, "utf8").split(RULE) : []);
  const plugin = license({
    thirdParty: {
      multipleVersions: true,
      output: (packages) => packages.map((each) => notices.add(each.text())),
    },
  });
  const foreign = sources.filter((source) => source.includes("node_modules"));
  const modules = Object.fromEntries(foreign.map((source) => [source, { renderedLength: 1 }]));
  plugin.renderChunk("", { modules });
  plugin.generateBundle();
  mkdirSync(folder, { recursive: true });
  if (notices.size > 0) writeFileSync(file, [...notices].sort().join(RULE));
}

export function rolldownNotices(folder) {
  return {
    name: "notices",
    writeBundle(_options, bundle) {
      const sources = Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds);
      addNotices(folder, sources);
    },
  };
}

export function esbuildNotices(folder) {
  return {
    name: "notices",
    setup({ initialOptions, onEnd }) {
      initialOptions.metafile = true;
      onEnd(({ metafile }) => {
        const sources = Object.values(metafile?.outputs ?? {})
          .flatMap(({ inputs }) => Object.keys(inputs))
          .map((source) => resolve(initialOptions.absWorkingDir ?? ".", source));
        addNotices(folder, sources);
      });
    },
  };
}
