import { posix } from "node:path";
import { attempt, errorMessage, PeaksError } from "@peaks/runtime-fs";
import { parseYaml } from "@peaks/runtime-fs/yaml";
import { parseLines, splitFrontmatter } from "@peaks/text";
import * as v from "valibot";
import type { Skill } from "./files.js";
import { argumentsOf, commandLines, PLACEHOLDER } from "./runbook.js";

/** Rejects if peaks would refuse these arguments as wrong usage. `placeholder` stands for any value. */
export type ParseCommand = (args: string[], placeholder: string) => Promise<unknown>;

const MAX_LINES = 500;
const LONGEST_FAULT = 300;

const text = (max: number) =>
  v.pipe(
    v.string("must be text"),
    v.trim(),
    v.nonEmpty("is empty"),
    v.maxLength(max, `is over ${max} characters`),
  );

const headerOf = (folder: string) =>
  v.strictObject(
    {
      name: v.pipe(
        text(64),
        v.regex(/^[a-z\d]+(-[a-z\d]+)*$/, "must be lower-case words joined by single hyphens"),
        v.value(folder, `must be the folder's name, ${folder}`),
      ),
      description: text(1024),
      license: v.optional(v.string("must be text")),
      compatibility: v.optional(text(500)),
      metadata: v.optional(v.record(v.string(), v.string("must be text"), "must be a map")),
      "allowed-tools": v.optional(v.string("must be text")),
    },
    ({ expected }) => {
      if (expected === "Object") return "must be a map";
      return expected === "never" ? "is not an Agent Skills key" : "is missing";
    },
  );

function headerFaults(name: string, document: string): string[] {
  const { header } = splitFrontmatter(document);
  if (header === undefined) return ["it has no frontmatter"];
  const data = attempt(() => parseYaml("SKILL.md", v.unknown(), header, { values: "standard" }));
  if (data instanceof PeaksError) return [data.message.replace(/^.*?: it/, "the frontmatter")];
  const { issues = [] } = v.safeParse(headerOf(name), data);
  return issues.map((issue) => `${v.getDotPath(issue) ?? "the frontmatter"} ${issue.message}`);
}

function brokenLinks({ files }: Skill, document: string): string[] {
  const prose = parseLines(document).map((line) => line.text);
  const links = prose
    .join("\n")
    .matchAll(/\]\(((?:\.\/)?(?:references|scripts|assets)\/[^\s)#]+)/g);
  return [...links].flatMap(([, path = ""]) =>
    files.has(posix.normalize(path)) ? [] : `it links to ${path}, which is missing`,
  );
}

/** How a skill breaks the Agent Skills rules or misuses peaks. Each fault starts with its file. */
export async function lintSkill(skill: Skill, parseCommand: ParseCommand): Promise<string[]> {
  const main = skill.files.get("SKILL.md");
  if (main === undefined) return ["SKILL.md is missing"];
  const faults = [
    ...headerFaults(skill.name, main),
    ...brokenLinks(skill, main),
    ...(main.split("\n").length > MAX_LINES ? [`it is over ${MAX_LINES} lines`] : []),
  ].map((fault) => `SKILL.md: ${fault}`);
  for (const [path, document] of skill.files) {
    for (const { line, text } of path.endsWith(".md") ? commandLines(document) : []) {
      try {
        await parseCommand(argumentsOf(text), PLACEHOLDER);
      } catch (error) {
        faults.push(`${path}:${line}: \`${text}\` does not parse (${errorMessage(error)})`);
      }
    }
  }
  return faults.map((fault) => fault.slice(0, LONGEST_FAULT));
}
