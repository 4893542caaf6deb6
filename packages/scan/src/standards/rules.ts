import type { Checks } from "@peaks/runtime-fs";
import { nameSome, oneLine, redact } from "@peaks/text";
import { describeItems, describeLegacy, describeLibrary, frameworksAmong } from "../documents.js";
import { breakingNotes } from "../libraries/majors.js";
import type { Profile } from "../stack/profile.js";
import type { ExistingSystem } from "../system/scan.js";

/** What the rules are drawn from. */
export interface RuleSources extends Profile {
  system: ExistingSystem;
  checks: Checks;
}

type Rules = (string | false | null | undefined)[];

/** The rule about something that was found, and none if `found` is empty. */
const about = (found: string | null | undefined, rule: (found: string) => string) =>
  found && rule(found);

const code = (paths: readonly string[]): string => paths.map((path) => `\`${path}\``).join(", ");

function checkRules({ checks }: RuleSources): Rules {
  return [
    about(checks.typecheck, (command) => `Types must pass: \`${command}\``),
    about(checks.lint, (command) => `Lint must pass: \`${command}\``),
    about(checks.test, (command) => `Tests must pass: \`${command}\``) ??
      "No test command was found. Name one under `checks` in `.peaks/config.json`.",
  ];
}

function stackRules({ scan, libraries }: RuleSources): Rules {
  const frameworks = nameSome(frameworksAmong(libraries).map(describeLibrary), 8);
  const conflicts = new Set(scan.conflicts.map(({ message, advice }) => `${message} ${advice}`));
  const usesAntdAlone =
    scan.componentLibraries.some(({ name }) => name === "antd") &&
    !scan.css.some(({ name }) => name === "Tailwind");
  return [
    about(scan.detected.languages[0], (name) => `Most of the code is ${name}.`),
    about(frameworks, (names) => `Write for these versions: ${names}.`),
    scan.frontendOnly && "There is no server here. Mock an API that does not exist yet.",
    about(describeItems(scan.buildTools), (names) => `Build with ${names}.`),
    about(
      describeItems(scan.componentLibraries),
      (names) => `Take components from ${names}. Add no other component library.`,
    ),
    about(describeItems(scan.css), (names) => `Style with ${names}.`),
    usesAntdAlone && "Do not add Tailwind: its preflight resets antd's styles.",
    about(describeItems(scan.state), (names) => `Keep shared state in ${names}.`),
    about(describeItems(scan.routing), (names) => `Route with ${names}.`),
    about(describeItems(scan.dataFetching), (names) => `Fetch data with ${names}.`),
    ...[...conflicts].slice(0, 5),
  ];
}

function conventionRules({ system: { conventions, visualTokens } }: RuleSources): Rules {
  const naming = (what: string) => (style: string) =>
    style === "mixed" ? `Name ${what} as their neighbours are named.` : `Name ${what} in ${style}.`;
  const { fileNaming, componentNaming } = conventions;
  return [
    about(fileNaming, naming("files")),
    componentNaming !== fileNaming && about(componentNaming, naming("component files")),
    about(code(conventions.componentFolders), (folders) => `Components go in ${folders}.`),
    about(code(conventions.serviceFolders), (folders) => `Services and API code go in ${folders}.`),
    about(code(conventions.hookFolders), (folders) => `Hooks go in ${folders}.`),
    conventions.testsBesideCode
      ? "Put a test beside the code that it tests."
      : about(code(conventions.testFolders), (folders) => `Tests go in ${folders}.`),
    about(
      code(visualTokens.sources.slice(0, 3)),
      (files) => `Take colours, spacing and type from the tokens in ${files}.`,
    ),
  ];
}

function legacyRules({ scan }: RuleSources): Rules {
  const lead = "Keep these where a module has them, unless the request says otherwise";
  return [about(scan.legacy.map(describeLegacy).join("; "), (patterns) => `${lead}: ${patterns}.`)];
}

const sections: [title: string, rules: (sources: RuleSources) => Rules][] = [
  ["Checks", checkRules],
  ["Stack", stackRules],
  ["Versions", ({ libraries }) => breakingNotes(libraries)],
  ["Conventions", conventionRules],
  ["Legacy patterns", legacyRules],
];

/** The project's rules as Markdown lines. They hold no counts, so most commits leave them as they are. */
export function draftRules(sources: RuleSources): string[] {
  const body = sections.flatMap(([title, rulesOf]) => {
    const items = rulesOf(sources).flatMap((rule) => (rule ? `- ${redact(oneLine(rule))}` : []));
    return items.length > 0 ? ["", `## ${title}`, "", ...items] : [];
  });
  return [
    "# Project standards",
    "",
    "`peaks standards update --apply` rewrites this block. Put your own rules outside it.",
    ...body,
  ];
}
