import { parseToml } from "@peaks/runtime-fs/toml";
import * as v from "valibot";
import { type Declared, type Dependency, declare, lenient, type Scope } from "./manifest.js";
import { about, versionTable } from "./toml.js";

const devName = /(?:^|[-_./])(?:dev(?:elop(?:ment)?)?|test(?:s|ing)?|lint|docs?|ci|local)\b/i;

/** Requirement lines such as `Django[argon2]>=4.2,<5 ; python_version > "3.8"`. */
function requirements(scope: Scope, lines: readonly string[] = []): Dependency[] {
  return lines.flatMap((line) => {
    const [, name, rest = ""] =
      /^(\w[\w.-]*)\s*(?:\[[^\]]*\]\s*)?($|[(<>=!~;@#\\].*)/.exec(line.trim()) ?? [];
    const version = rest.split(/[;@#\\]|--/)[0]?.replace(/[()\s]|^==/g, "");
    return name ? { name, version: version || "*", scope } : [];
  });
}

export function parseRequirements(path: string, text: string): Declared {
  const isDev = devName.test(path.split("/").at(-1)?.replaceAll("_", "-") ?? "");
  const scope = isDev ? "devDependencies" : "dependencies";
  return { dependencies: requirements(scope, text.split("\n")) };
}

// An entry that is no string includes another group.
const list = v.array(v.fallback(v.string(), ""));
const groups = v.optional(v.record(v.string(), list), {});

const Pyproject = v.object({
  project: v.optional(
    v.object({
      ...about,
      "requires-python": lenient(v.string()),
      scripts: v.optional(v.unknown()),
      dependencies: v.optional(list),
      "optional-dependencies": groups,
    }),
    {},
  ),
  "dependency-groups": groups,
  tool: v.optional(
    v.object({
      uv: lenient(v.object({ "dev-dependencies": v.optional(list) })),
      poetry: v.optional(
        v.object({
          ...about,
          dependencies: versionTable,
          "dev-dependencies": versionTable,
          group: v.optional(v.record(v.string(), v.object({ dependencies: versionTable })), {}),
        }),
        {},
      ),
    }),
    {},
  ),
});

export function parsePyproject(path: string, text: string): Declared {
  const { project, tool, "dependency-groups": devGroups } = parseToml(path, Pyproject, text);
  const { poetry, uv } = tool;
  const dependencies = [
    ...requirements("dependencies", project.dependencies),
    ...requirements("optionalDependencies", Object.values(project["optional-dependencies"]).flat()),
    ...requirements("devDependencies", Object.values(devGroups).flat()),
    ...requirements("devDependencies", uv?.["dev-dependencies"]),
    ...declare("dependencies", poetry.dependencies),
    ...declare("devDependencies", poetry["dev-dependencies"]),
    ...Object.values(poetry.group).flatMap((each) => declare("devDependencies", each.dependencies)),
  ];
  const { name, version, description } = project.name ? project : poetry;
  const python = project["requires-python"] ?? poetry.dependencies?.python;
  return {
    name,
    version,
    description,
    runtime: python && `Python ${python}`,
    hasBin: Boolean(project.scripts),
    dependencies: dependencies.filter((dependency) => dependency.name !== "python"),
  };
}

const Pipfile = v.object({ packages: versionTable, "dev-packages": versionTable });

export function parsePipfile(path: string, text: string): Declared {
  const toml = parseToml(path, Pipfile, text);
  return {
    dependencies: [
      ...declare("dependencies", toml.packages),
      ...declare("devDependencies", toml["dev-packages"]),
    ],
  };
}

const MAX_LIST_LENGTH = 100_000;

/** `setup.py` is a program. Only a literal list is read from it, in place or behind one name. */
export function parseSetupPy(_path: string, text: string): Declared {
  const name = /install_requires\s*=\s*(\w{1,200})/.exec(text)?.[1] ?? "install_requires";
  const code = text.replace(/^ *#.*| #.*/gm, "");
  const start = code.search(new RegExp(`\\b${name}\\s*=\\s*\\[`));
  const rest = start < 0 ? "" : code.slice(start, start + MAX_LIST_LENGTH);
  const body = /\[((?:"[^"]*"|'[^']*'|[^\]"'])*)/.exec(rest)?.[1] ?? "";
  const lines = Array.from(body.matchAll(/"([^"]*)"|'([^']*)'/g), ([, a, b]) => a ?? b ?? "");
  return { dependencies: requirements("dependencies", lines) };
}

export function parseSetupCfg(_path: string, text: string): Declared {
  const body = /^install_requires *=(.*(?:\r?\n[ \t].*)*)/m.exec(text)?.[1] ?? "";
  return { dependencies: requirements("dependencies", body.split("\n")) };
}
