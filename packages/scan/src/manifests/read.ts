import { attempt, PeaksError, readText } from "@peaks/runtime-fs";
import type { File } from "../files/file.js";
import { languageOf, nameOf, parentOf } from "../files/paths.js";
import type { Declared, Dependency, Ecosystem, Manifest, Parser } from "./manifest.js";
import { parseComposerJson, parsePackageJson } from "./manifest.js";
import * as python from "./python.js";
import { parseCargoToml } from "./toml.js";

function dependency(name = "", version = "*", isDev = false): Dependency {
  return { name, version, scope: isDev ? "devDependencies" : "dependencies" };
}

/** The direct requirements of a Go module. */
function parseGoMod(_path: string, text: string): Declared {
  const dependencies: Dependency[] = [];
  let block: string | undefined;
  for (const line of text.split("\n")) {
    const words = (line.split("//")[0] ?? "").replace("(", " (").trim().split(/\s+/);
    if (words[1] === "(") block = words[0];
    else if (words[0] === ")") block = undefined;
    else {
      const [verb, name, version] = block ? [block, ...words] : words;
      if (verb === "require" && version && !/\/\/\s*indirect/.test(line)) {
        dependencies.push(dependency(name?.replaceAll('"', ""), version));
      }
    }
  }
  return { dependencies, runtime: /^go [\d.]+/m.exec(text)?.[0].replace("go", "Go") };
}

/** Reads a file in which each match is a dependency, and its groups say which. */
function matching(pattern: RegExp, dev?: RegExp): Parser {
  return (_path, text) => ({
    dependencies: Array.from(text.matchAll(pattern), (match) =>
      dependency(match.groups?.name, match.groups?.version, dev?.test(match[0])),
    ),
  });
}

const parseGradle: Parser = matching(
  /^[ \t]*\w*(?:[iI]mplementation|api|[cC]ompile(?:Only)?|[rR]untimeOnly)[ (]+["'](?<name>[\w.-]+:[\w.-]+)(?::(?<version>[^"'\n]+))?/gm,
  /^\s*(?:androidT|t)est/,
);

const parseMix: Parser = matching(/\{:(?<name>\w+), *"(?<version>[^"\n]+)"[^{}\n]*/g, /only:/);

/** A web project names its framework as its SDK, which is read as one more package. */
const parseDotnetProject: Parser = matching(
  /<(?:Project Sdk|(?:Package|Framework)Reference Include)="(?<name>[^"\n]+)"(?: +Version="(?<version>[^"\n]+)")?/g,
);

function parsePom(_path: string, text: string): Declared {
  const tag = (xml: string, name: string): string | undefined =>
    xml.split(`<${name}>`)[1]?.split("<")[0]?.trim();
  const live = text.replace(
    /<!--[\s\S]*?(?:-->|$)|<(dependencyManagement|build|exclusions)>[\s\S]*?(?:<\/\1>|$)/g,
    "",
  );
  const blocks = live.split("<dependency>").slice(1);
  return {
    dependencies: blocks.map((xml) =>
      dependency(
        `${tag(xml, "groupId")}:${tag(xml, "artifactId")}`,
        tag(xml, "version")?.replace(/^\$\{(.*)\}$/, (whole, key) => tag(live, key) ?? whole),
        tag(xml, "scope") === "test",
      ),
    ),
  };
}

/** Reads a file in which an unindented line opens a section, and the section sets the scope. */
function sectioned(pattern: RegExp, sections: { runtime?: RegExp; dev: RegExp }): Parser {
  return (_path, text) => {
    let heading = "";
    const dependencies = text.split("\n").flatMap((line) => {
      if (/^\w/.test(line)) heading = line;
      const { name, version } = pattern.exec(line)?.groups ?? {};
      const isDev = sections.dev.test(heading);
      const counts = isDev || (sections.runtime?.test(heading) ?? true);
      return name && counts ? dependency(name, version, isDev) : [];
    });
    return { dependencies };
  };
}

const parseGemfile: Parser = sectioned(
  /^\s*gem[ (]["'](?<name>[\w.-]+)["'](?:, *["'](?<version>[^"']+))?/,
  { dev: /:(?:development|test)\b/ },
);

const parsePubspec: Parser = sectioned(/^ {2}(?<name>\w+):[ "']*(?<version>[^\s"'#]+)?/, {
  runtime: /^dependencies:/,
  dev: /^dev_dependencies:/,
});

const formats: [name: RegExp, Ecosystem, Parser][] = [
  [/package\.json/, "npm", parsePackageJson],
  [/go\.mod/, "go", parseGoMod],
  [/Cargo\.toml/, "cargo", parseCargoToml],
  [/pyproject\.toml/, "pypi", python.parsePyproject],
  [/(?:\w+[-_])?requirements(?:[-_.]\w+)?\.txt/, "pypi", python.parseRequirements],
  [/requirements\/[\w-]+\.txt/, "pypi", python.parseRequirements],
  [/Pipfile/, "pypi", python.parsePipfile],
  [/setup\.py/, "pypi", python.parseSetupPy],
  [/setup\.cfg/, "pypi", python.parseSetupCfg],
  [/pom\.xml/, "maven", parsePom],
  [/build\.gradle(?:\.kts)?/, "maven", parseGradle],
  [/Gemfile/, "rubygems", parseGemfile],
  [/composer\.json/, "composer", parseComposerJson],
  [/[^/]+\.[cf]sproj/, "nuget", parseDotnetProject],
  [/mix\.exs/, "hex", parseMix],
  [/pubspec\.yaml/, "pub", parsePubspec],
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
  return { path, ecosystem, dependencies: [], isBroken: true };
}
