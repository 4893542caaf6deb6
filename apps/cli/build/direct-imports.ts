import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Options } from "tsup";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

const packages = resolve("../../packages");

/** The values in a list of bindings, each as the words of `name` or `name as alias`. */
function values(list: string): string[][] {
  const bindings = list.split(",").map((binding) => binding.trim().split(/\s+/));
  return bindings.filter(([first]) => first && first !== "type");
}

/** The file behind each value that a library's index re-exports under its own name. */
function homesIn(library: string): Map<string, string> {
  const index = join(packages, library, "src/index.ts");
  const text = existsSync(index) ? readFileSync(index, "utf8") : "";
  const lists = [...text.matchAll(/^export \{([^}]*)\} from "(\.[^"]+)\.js";/gm)];
  return new Map(
    lists.flatMap(([, list = "", file]) =>
      values(list).map((words) => [words.join(" "), join(index, "..", `${file}.ts`)] as const),
    ),
  );
}

/**
 * esbuild gives a command every file that an index it imports can reach, used or not. This points
 * each import of a library at the file that defines the name.
 */
export function directImports(): Plugin {
  const homes = new Map<string, Map<string, string>>();
  const redirect = (_: string, list: string, library: string): string => {
    if (!homes.has(library)) homes.set(library, homesIn(library));
    const imports = values(list).map((words) => {
      const from = homes.get(library)?.get(words[0] ?? "") ?? `@peaks/${library}`;
      return `import { ${words.join(" ")} } from ${JSON.stringify(from)};`;
    });
    return imports.join(" ");
  };
  return {
    name: "direct-imports",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
        loader: "ts",
        contents: readFileSync(path, "utf8").replace(
          /^import \{([^}]*)\} from "@peaks\/([\w-]+)";/gm,
          redirect,
        ),
      }));
    },
  };
}
