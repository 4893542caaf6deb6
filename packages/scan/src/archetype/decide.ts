import type { Config } from "@peaks/runtime-fs";
import type { Facts } from "./facts.js";
import { GREENFIELD_FILES } from "./facts.js";

export type Archetype = NonNullable<Config["archetype"]>;
export type Confidence = "high" | "medium" | "low";

export interface Decision {
  archetype: Archetype;
  confidence: Confidence;
  frontendOnly: boolean;
  frontendOnlyReason: string;
}

const GREENFIELD_DAYS = 30;

export const isSmall = (facts: Facts): boolean => facts.srcFileCount < GREENFIELD_FILES;
export const isYoung = (facts: Facts): boolean => (facts.historyDays ?? 0) <= GREENFIELD_DAYS;
export const hasUi = (facts: Facts): boolean => facts.ui.length > 0 && !facts.isViewer;
export const hasServer = (facts: Facts): boolean => facts.servers.length > 0;

/** The first that holds is the archetype. */
const rules: [Archetype, (facts: Facts) => boolean][] = [
  ["greenfield", (f) => isSmall(f) && isYoung(f) && (f.hasManifest || f.isEmpty)],
  ["legacy-fullstack", (f) => hasUi(f) && hasServer(f)],
  ["frontend-monorepo", (f) => hasUi(f) && f.monorepoConfigs.length > 0],
  ["legacy-frontend", hasUi],
  ["backend", hasServer],
  ["library", (f) => f.srcFileCount > 0],
];

function confidenceIn(archetype: Archetype, facts: Facts): Confidence {
  if (archetype === "unknown" || facts.isOnlyBuilt) return "low";
  if (archetype === "greenfield") {
    return facts.isEmpty || facts.historyDays !== undefined ? "high" : "medium";
  }
  const hinted = [facts.ui, facts.servers].some(
    (evidence) => evidence.length > 0 && !evidence.some(({ firm }) => firm),
  );
  const doubted = hinted || facts.isViewer || !facts.hasManifest;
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
export function decide(facts: Facts, stated: Pick<Config, "archetype" | "frontendOnly">): Decision {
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
