import type { EvidenceId } from "./documents/evidence-table.js";
import { isLight, type RequestType, type Role, roles, type State } from "./documents/vocabulary.js";

export type Kind = "fresh" | "resume" | "in-flight" | "damaged" | "complete";

/** In the order in which the earliest gap decides. */
const gapPoints = [
  { point: "rd-planning", evidence: ["plan", "bug-analysis"], from: "B" },
  { point: "rd-review-fanout", evidence: ["code-review", "security-review"], from: "C" },
  { point: "rd-perf-baseline", evidence: ["perf-baseline"], from: "C" },
  { point: "qa-test-cases", evidence: ["test-cases"], from: "B" },
  {
    point: "qa-execution",
    evidence: ["test-report", "security-findings", "performance-findings"],
    from: "D",
  },
] as const;

export type Point =
  | (typeof gapPoints)[number]["point"]
  | "rd-implementation"
  | "qa-validation"
  | "rd-repair"
  | "txt-handoff";

export interface ResumeFacts {
  type: RequestType;
  states: Partial<Record<Role, State>>;
  handoff?: boolean;
  damaged?: boolean;
  /** All the evidence that the type needs and that is missing or outdated. */
  gaps?: readonly EvidenceId[];
  /** Whether the verdict calls for a repair cycle, and one is left. */
  repair?: boolean;
}

export interface Classification {
  kind: Kind;
  gate: "B" | "C" | "D" | "E" | null;
  point: Point | null;
  state: State | null;
  /** The gaps in what the recorded states claim, the earliest first. */
  gaps: EvidenceId[];
}

/** Where one request stands. The first rule that matches decides. */
export function classify({
  type,
  states,
  handoff,
  damaged,
  gaps = [],
  repair,
}: ResumeFacts): Classification {
  const none: Omit<Classification, "kind"> = { gate: null, point: null, state: null, gaps: [] };
  const gapsAt = (gate: "B" | "C" | "D") =>
    gapPoints
      .filter(({ from }) => from <= gate)
      .flatMap(({ point, evidence }) =>
        evidence.filter((id) => gaps.includes(id)).map((id) => ({ id, point })),
      );
  const resume = (gate: "B" | "C" | "D", otherwise: Point): Classification => {
    const found = gapsAt(gate);
    return {
      kind: "resume",
      ...none,
      gate,
      point: found[0]?.point ?? otherwise,
      gaps: found.map(({ id }) => id),
    };
  };
  const inFlight = (state: State | undefined, past?: "B" | "C"): Classification => {
    return {
      kind: "in-flight",
      ...none,
      state: state ?? "draft",
      gaps: past ? gapsAt(past).map(({ id }) => id) : [],
    };
  };
  const { prd, rd, qa } = states;

  if (handoff) return { ...none, kind: "complete", gate: "E" };
  if (damaged) return { ...none, kind: "damaged" };
  if (rd === "spec-locked" || rd === "running" || rd === "implemented" || rd === "blocked")
    return inFlight(rd, "B");
  if (qa === "running" || qa === "blocked") return inFlight(qa, "C");
  if (qa === "verdict-issued") return resume("D", repair ? "rd-repair" : "txt-handoff");
  if (rd === "qa-handoff" || rd === "handed-off")
    return resume("C", isLight(type) ? "txt-handoff" : "qa-validation");
  if (prd === "handed-off") return resume("B", "rd-implementation");
  return inFlight(roles.map((role) => states[role]).findLast(Boolean));
}
