import type { Context, Report } from "@peaks/runtime-fs";
import { readConfig } from "@peaks/runtime-fs";
import { count, cut, nameSome } from "@peaks/text";
import { unique, uniqueBy } from "../lists.js";
import type { Evidence, Survey } from "../survey.js";
import { fewWarnings, surveyProject } from "../survey.js";
import type { Decision } from "./decide.js";
import { decide, hasServer, hasUi, isSmall, isYoung } from "./decide.js";
import type { Facts } from "./facts.js";
import { gatherFacts } from "./facts.js";

export interface Signal {
  name: string;
  matched: boolean;
  detail: string;
}

export interface ArchetypeScan extends Decision {
  signals: Signal[];
  detected: {
    hasPackageJson: boolean;
    backendFrameworks: string[];
    swaggerPaths: string[];
    monorepoConfigs: string[];
    srcFileCount: number;
    lockfileAgeDays: number | null;
    /** The commonest first. */
    languages: string[];
    /** How many paths the two lists leave out. */
    omitted?: number;
  };
}

export interface ListOptions {
  /** Cut no list. */
  all?: boolean;
}

const PATHS_SHOWN = 10;

function cite(evidence: readonly Evidence[]): string {
  const each = uniqueBy(evidence, ({ name }) => name).map(({ name, path }) => `${name} (${path})`);
  return nameSome(each, 3) || "none found";
}

function signalsOf(facts: Facts): Signal[] {
  const signal = (name: string, matched: boolean, detail: string) => ({ name, matched, detail });
  const paths = (name: string, found: string[]): Signal =>
    signal(name, found.length > 0, nameSome(found, 3) || "none found");
  const days = facts.historyDays;
  const age =
    days === undefined ? "no commits" : `first commit ${count(Math.floor(days), "day")} ago`;
  const size = count(facts.srcFileCount, "source file");
  const viewer = facts.isViewer ? "only a small viewer beside a command-line tool: " : "";
  return [
    signal(
      "new-project",
      isSmall(facts) && isYoung(facts),
      isSmall(facts) ? `${size}, ${age}` : size,
    ),
    signal("ui", hasUi(facts), viewer + cite(facts.ui)),
    signal("server", hasServer(facts), cite(facts.servers)),
    paths("workspaces", facts.monorepoConfigs),
    paths("api-contract", facts.apiContracts),
  ];
}

export function archetypeOf(survey: Survey, { all }: ListOptions = {}): ArchetypeScan {
  const config = readConfig(survey.ctx.root);
  const facts = gatherFacts(survey);
  const limit = all ? Infinity : PATHS_SHOWN;
  const [swagger, monorepo] = [cut(facts.apiContracts, limit), cut(facts.monorepoConfigs, limit)];
  const stated = { name: "user-stated", matched: true, detail: "archetype in .peaks/config.json" };
  return {
    ...decide(facts, config),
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
export function doubts({ confidence }: Decision): string[] {
  const advice =
    'Ask the user what kind of project this is, and set "archetype" in .peaks/config.json.';
  return confidence === "low" ? [`The scan is unsure. ${advice}`] : [];
}

/** What kind of project this is. It opens the manifests and a few likely entry files. */
export function scanArchetype(ctx: Context, options: ListOptions = {}): Report<ArchetypeScan> {
  const survey = surveyProject(ctx, { fold: true });
  const data = archetypeOf(survey, options);
  return { data, warnings: [...fewWarnings(survey.broken), ...doubts(data)] };
}
