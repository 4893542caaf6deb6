import type { Declared, Dependency, Parser } from "./manifest.js";

function dependency(name = "", version = "*", isDev = false): Dependency {
  return { name, version, scope: isDev ? "devDependencies" : "dependencies" };
}

/** The direct requirements of a Go module. */
export function parseGoMod(_path: string, text: string): Declared {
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
  return { dependencies };
}

/** Reads a file in which each match is a dependency, and its groups say which. */
function matching(pattern: RegExp, dev?: RegExp): Parser {
  return (_path, text) => ({
    dependencies: Array.from(text.matchAll(pattern), (match) =>
      dependency(match.groups?.name, match.groups?.version, dev?.test(match[0])),
    ),
  });
}

export const parseGradle: Parser = matching(
  /^[ \t]*\w*(?:[iI]mplementation|api|[cC]ompile(?:Only)?|[rR]untimeOnly)[ (]+["'](?<name>[\w.-]+:[\w.-]+)(?::(?<version>[^"'\n]+))?/gm,
  /^\s*(?:androidT|t)est/,
);

export const parseMix: Parser = matching(
  /\{:(?<name>\w+), *"(?<version>[^"\n]+)"[^{}\n]*/g,
  /only:/,
);

/** A web project names its framework as its SDK, which is read as one more package. */
export const parseDotnetProject: Parser = matching(
  /<(?:Project Sdk|(?:Package|Framework)Reference Include)="(?<name>[^"\n]+)"(?: +Version="(?<version>[^"\n]+)")?/g,
);

export function parsePom(_path: string, text: string): Declared {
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

export const parseGemfile: Parser = sectioned(
  /^\s*gem[ (]["'](?<name>[\w.-]+)["'](?:, *["'](?<version>[^"']+))?/,
  { dev: /:(?:development|test)\b/ },
);

export const parsePubspec: Parser = sectioned(/^ {2}(?<name>\w+):[ "']*(?<version>[^\s"'#]+)?/, {
  runtime: /^dependencies:/,
  dev: /^dev_dependencies:/,
});
