import { parseToml } from "@peaks/runtime-fs/toml";
import * as v from "valibot";
import type { ProjectFiles } from "../files.js";

const table = v.fallback(v.record(v.string(), v.unknown()), {});
const Toml = v.object({
  project: table,
  tool: table,
  "dependency-groups": table,
  packages: table,
  "dev-packages": table,
});

function readToml(files: ProjectFiles, path: string): v.InferOutput<typeof Toml> {
  return parseToml(files.pathOf(path), Toml, files.read(path) ?? "");
}

/** `Typing_Extensions>=4` is `typing-extensions`. */
function packageName(requirement: string): string {
  return (/^\s*([\w.-]*)/.exec(requirement)?.[1] ?? "").toLowerCase().replace(/[_.]+/g, "-");
}

/** The requirements in a part of a TOML file: the items or keys under any key that lists dependencies. */
function requirementsIn(value: unknown, isListed = false): string[] {
  if (typeof value === "string") return isListed ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    ...(isListed && !Array.isArray(inner) ? [key] : []),
    ...requirementsIn(inner, isListed || /dependenc|packages$|^deps$/.test(key)),
  ]);
}

/** What a Python project's files declare. Comments and prose count for nothing. */
export interface PythonSettings {
  name: string;
  /** The table of a tool in `pyproject.toml`. */
  tool(name: string): Record<string, unknown> | undefined;
  /** Whether `setup.cfg` or `tox.ini` has a section for a tool. */
  hasSection(name: string): boolean;
  /** The packages that it needs for any purpose. */
  needs: string[];
}

export function readPythonSettings(files: ProjectFiles): PythonSettings {
  const pyproject = readToml(files, "pyproject.toml");
  const ini = ["setup.cfg", "tox.ini"].map(files.read).join("\n");
  const lists = [
    ...files.list(".").filter((name) => /requirements.*\.(txt|in)$/.test(name)),
    ...files.list("requirements").map((name) => `requirements/${name}`),
  ];
  const requirements = [
    ...requirementsIn(pyproject),
    ...requirementsIn(readToml(files, "Pipfile")),
    ...lists.flatMap((path) => files.read(path)?.split("\n") ?? []),
    ...(ini.match(/(?<=^[ \t]+|^(deps|commands|tests?) *= *)[\w.-]+/gm) ?? []),
  ];
  const tool = (name: string): Record<string, unknown> | undefined =>
    name in pyproject.tool ? v.parse(table, pyproject.tool[name]) : undefined;
  return {
    name: packageName(String(pyproject.project.name ?? tool("poetry")?.name ?? "")),
    tool,
    hasSection: (name) => new RegExp(`^\\s*\\[(tool:)?${name}\\]`, "m").test(ini),
    needs: requirements.map(packageName),
  };
}
