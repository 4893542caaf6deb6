import { attempt, PeaksError, readText } from "@peaks/runtime-fs";
import type { File } from "../files/file.js";
import { languageOf } from "../files/languages.js";
import { nameOf, parentOf } from "../files/paths.js";
import { parseComposerJson, parsePackageJson } from "./json.js";
import * as lines from "./lines.js";
import type { Ecosystem, Manifest, Parser } from "./manifest.js";
import * as python from "./python.js";
import { parseCargoToml } from "./toml.js";

const formats: [name: RegExp, Ecosystem, Parser][] = [
  [/package\.json/, "npm", parsePackageJson],
  [/go\.mod/, "go", lines.parseGoMod],
  [/Cargo\.toml/, "cargo", parseCargoToml],
  [/pyproject\.toml/, "pypi", python.parsePyproject],
  [/(?:\w+[-_])?requirements(?:[-_.]\w+)?\.txt/, "pypi", python.parseRequirements],
  [/requirements\/[\w-]+\.txt/, "pypi", python.parseRequirements],
  [/Pipfile/, "pypi", python.parsePipfile],
  [/setup\.py/, "pypi", python.parseSetupPy],
  [/setup\.cfg/, "pypi", python.parseSetupCfg],
  [/pom\.xml/, "maven", lines.parsePom],
  [/build\.gradle(?:\.kts)?/, "maven", lines.parseGradle],
  [/Gemfile/, "rubygems", lines.parseGemfile],
  [/composer\.json/, "composer", parseComposerJson],
  [/[^/]+\.[cf]sproj/, "nuget", lines.parseDotnetProject],
  [/mix\.exs/, "hex", lines.parseMix],
  [/pubspec\.yaml/, "pub", lines.parsePubspec],
  [
    /deno\.jsonc?|Package\.swift|build\.(?:sbt|zig)|CMakeLists\.txt|meson\.build/,
    "other",
    () => ({ dependencies: [] }),
  ],
];

const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`);
const anyFormat = whole(formats.map(([name]) => name.source).join("|"));

/** The folder that a manifest describes, and the manifest's name as seen from there. */
export function locateManifest(path: string): { folder: string; name: string } {
  const [folder, name] = [parentOf(path), nameOf(path)];
  return nameOf(folder) === "requirements"
    ? { folder: parentOf(folder), name: `requirements/${name}` }
    : { folder, name };
}

export function isManifest({ path, name, extension }: File): boolean {
  // Nearly every file is code, and setup.py is the one manifest that looks like code.
  if (languageOf.has(extension) && name !== "setup.py") return false;
  return anyFormat.test(extension === "txt" ? locateManifest(path).name : name);
}

/** Reads a manifest. A broken one declares nothing, and adds a line to `warnings`. */
export function readManifest(root: string, path: string, warnings: string[]): Manifest {
  const { name } = locateManifest(path);
  const [, ecosystem = "other", parse] =
    formats.find(([format]) => whole(format.source).test(name)) ?? [];
  const declared = attempt(() => {
    const text = (readText(root, path) ?? "").replace(/^\uFEFF/, "");
    return parse?.(path, text.replace(/\r\n?/g, "\n"));
  });
  if (declared && !(declared instanceof PeaksError)) return { path, ecosystem, ...declared };
  if (declared) warnings.push(`${declared.message} Its dependencies are left out.`);
  return { path, ecosystem, dependencies: [] };
}
