import { type Config, type Context, type Report, readConfig } from "@peaks/runtime-fs";
import { count, cut, nameSome, unique, uniqueBy } from "@peaks/text";
import type { ListOptions } from "../lists.js";
import { type Clue, fewWarnings, surveyProject } from "../survey.js";
import { type Facts, GREENFIELD_FILES, gatherFacts } from "./facts.js";

type Archetype = NonNullable<Config["archetype"]>;
export type Confidence = "high" | "medium" | "low";

export interface ArchetypeChoice {
  archetype: Archetype;
  confidence: Confidence;
  frontendOnly: boolean;
  frontendOnlyReason: string;
}

const GREENFIELD_DAYS = 30;

const isSmall = (facts: Facts): boolean => facts.srcFileCount < GREENFIELD_FILES;
const isNew = (facts: Facts): boolean =>
  isSmall(facts) && !facts.hasPast && (facts.historyDays ?? 0) <= GREENFIELD_DAYS;
const hasUi = (facts: Facts): boolean => facts.ui.length > 0 && !facts.isViewer;
const hasServer = (facts: Facts): boolean => facts.servers.length > 0;

/** The first that holds is the archetype. */
const rules: [Archetype, (facts: Facts) => boolean][] = [
  ["greenfield", (f) => isNew(f) && (f.hasManifest || f.isEmpty)],
  ["legacy-fullstack", (f) => hasUi(f) && hasServer(f)],
  ["frontend-monorepo", (f) => hasUi(f) && f.monorepoConfigs.length > 0],
  ["legacy-frontend", hasUi],
  ["backend", hasServer],
  ["library", (f) => f.srcFileCount > 0],
];

function confidenceIn(archetype: Archetype, facts: Facts): Confidence {
  if (archetype === "unknown" || facts.isOnlyBuilt) return "low";
  if (archetype === "greenfield")
    return facts.isEmpty || facts.historyDays !== undefined ? "high" : "medium";
  const isHint = (clues: Clue[]): boolean => clues.length > 0 && !clues.some(({ firm }) => firm);
  const doubted = isHint(facts.ui) || isHint(facts.servers) || facts.isViewer || !facts.hasManifest;
  if (facts.hasBrokenManifest) return doubted || archetype === "library" ? "low" : "medium";
  return doubted ? "medium" : "high";
}

const FRONTEND_ONLY = "ui-without-server";

function modeReason(archetype: Archetype, facts: Facts): string {
  if (hasServer(facts)) return "server-detected";
  if (archetype === "greenfield" && facts.apiContracts.length > 0) return "api-contract-present";
  return hasUi(facts) ? FRONTEND_ONLY : "no-ui";
}

/** The archetype and the project mode. What the user stated beats what was found. */
function chooseArchetype(facts: Facts, stated: Config): ArchetypeChoice {
  const archetype = stated.archetype ?? rules.find(([, holds]) => holds(facts))?.[0] ?? "unknown";
  const reason = modeReason(archetype, facts);
  // A stated archetype also settles `frontendOnly`, unless it is `greenfield` or `unknown`.
  const implied =
    stated.archetype && archetype !== "greenfield" && archetype !== "unknown"
      ? archetype === "legacy-frontend" || archetype === "frontend-monorepo"
      : undefined;
  const frontendOnly = stated.frontendOnly ?? implied;
  return {
    archetype,
    confidence: stated.archetype ? "high" : confidenceIn(archetype, facts),
    frontendOnly: frontendOnly ?? reason === FRONTEND_ONLY,
    frontendOnlyReason: frontendOnly === undefined ? reason : "user-stated",
  };
}

export interface ArchetypeScan extends ArchetypeChoice {
  signals: { name: string; matched: boolean; detail: string }[];
  detected: Pick<Facts, "hasPackageJson" | "srcFileCount" | "lockfileAgeDays" | "languages"> & {
    backendFrameworks: string[];
    swaggerPaths: string[];
    monorepoConfigs: string[];
    /** How many paths the two lists leave out. */
    omitted?: number;
  };
}

const PATHS_SHOWN = 10;

function cite(clues: readonly Clue[]): string {
  const each = uniqueBy(clues, ({ name }) => name).map(({ name, path }) => `${name} (${path})`);
  return nameSome(each, 3) || "none found";
}

function signalsOf(facts: Facts): ArchetypeScan["signals"] {
  const signal = (name: string, matched: boolean, detail: string) => ({ name, matched, detail });
  const paths = (name: string, found: string[]) =>
    signal(name, found.length > 0, nameSome(found, 3) || "none found");
  const days = facts.historyDays;
  const age =
    days === undefined ? "no commits" : `first commit ${count(Math.floor(days), "day")} ago`;
  const size = count(facts.srcFileCount, "source file");
  const viewer = facts.isViewer ? "only a small viewer beside a command-line tool: " : "";
  return [
    signal("new-project", isNew(facts), isSmall(facts) ? `${size}, ${age}` : size),
    signal("ui", hasUi(facts), viewer + cite(facts.ui)),
    signal("server", hasServer(facts), cite(facts.servers)),
    paths("workspaces", facts.monorepoConfigs),
    paths("api-contract", facts.apiContracts),
  ];
}

export function archetypeOf(
  { root }: Context,
  facts: Facts,
  { all }: ListOptions = {},
): ArchetypeScan {
  const config = readConfig(root);
  const limit = all ? Infinity : PATHS_SHOWN;
  const [swagger, monorepo] = [cut(facts.apiContracts, limit), cut(facts.monorepoConfigs, limit)];
  const stated = { name: "user-stated", matched: true, detail: "archetype in .peaks/config.json" };
  return {
    ...chooseArchetype(facts, config),
    signals: [...(config.archetype ? [stated] : []), ...signalsOf(facts)],
    detected: {
      hasPackageJson: facts.hasPackageJson,
      backendFrameworks: unique(facts.servers.map(({ name }) => name)),
      swaggerPaths: swagger.items,
      monorepoConfigs: monorepo.items,
      srcFileCount: facts.srcFileCount,
      lockfileAgeDays: facts.lockfileAgeDays,
      languages: facts.languages,
      omitted: swagger.omitted + monorepo.omitted || undefined,
    },
  };
}

/** The warning for a scan that should not be trusted without asking. */
export function doubts({ confidence }: ArchetypeChoice): string[] {
  const advice =
    'Ask the user what kind of project this is, and set "archetype" in .peaks/config.json.';
  return confidence === "low" ? [`The scan is unsure. ${advice}`] : [];
}

/** What kind of project this is. It opens the manifests and a few likely entry files. */
export function scanArchetype(ctx: Context, options: ListOptions = {}): Report<ArchetypeScan> {
  const survey = surveyProject(ctx);
  const data = archetypeOf(ctx, gatherFacts(survey), options);
  return { data, warnings: [...fewWarnings(survey.warnings), ...doubts(data)] };
}
