import { evidenceText } from "@peaks/testkit";
import { hashText, parseLines } from "@peaks/text";
import { checksNeeded, type Observations } from "../src/attempt.js";
import { decide, gateFor } from "../src/decide/decide.js";
import type { Decision, GateFlags, Intent } from "../src/decide/decision.js";
import { whyMissing } from "../src/documents/evidence.js";
import { type EvidenceId, evidenceFor } from "../src/documents/evidence-table.js";
import { acceptanceItems } from "../src/documents/prd.js";
import { isLight, type RequestType, type Role, type State } from "../src/documents/vocabulary.js";
import type { Code, FileClass, Obstacle, RequestFacts } from "../src/facts.js";
import type { StepId } from "../src/gates.js";
import type { LedgerEvent, NewEvent, Policy } from "../src/ledger/events.js";
import { stampEvents } from "../src/ledger/merge.js";
import { type Files, NO_FILES, stateOf } from "../src/ledger/state.js";
import { byList, type Proof, type TestLists } from "../src/proof/proof.js";
import { changesAskedAbout } from "../src/seals.js";
import { standingOf } from "../src/standing.js";

export const policy: Policy = {
  checks: { test: "t" },
  fileClasses: {},
  maxRepairCycles: 3,
  refactorCoverage: 95,
};

export const prdText =
  "## Goals\n- Less\n## Preserved behavior\n- Totals\n## Acceptance criteria\n- A1: 900\n- A2: throws\n";

/** A file's class is its folder's name, as in `test/a`. Any other file is source. */
const classOf = (path: string) =>
  (/^(test|docs|config|lockfile)\//.exec(path)?.[1] ?? "source") as FileClass;

/** A proof with some tests in its lists, by one check that fails if any is broken. */
export function proofOf({
  named = {},
  doubts = [],
  results,
  ...lists
}: NonNullable<Builder["proof"]>): Proof {
  const tests = byList((name) => (lists[name] ?? []).map((test) => ({ ...test, check: "test" })));
  const isItemized = tests.broken.length > 0 || tests.flaky.some(({ isNew }) => isNew);
  const own = {
    name: "test",
    command: "t",
    tests: { passed: 1, failed: 0, skipped: 0 },
    isItemized,
  };
  return {
    tests,
    named,
    doubts,
    counts: byList((name) => tests[name].length),
    results: results ?? [{ ...own, status: isItemized ? "failed" : "passed" }],
  };
}

/** A request in memory: its ledger, documents and code, on a clock that ticks at every write. */
export class Builder {
  ledger: LedgerEvent[] = [];
  documents = new Map<string, { text: string; at: number }>();
  files = new Map<string, { text: string; at: number }>();
  obstacle?: Obstacle;
  handoff?: string;
  maxRepairCycles = 3;
  /** What the project's checks are and how they would end, and anything else that a gate would observe. */
  checks: Record<string, string> = policy.checks;
  failing: string[] = [];
  /** How its tests compare with the base. Without it the gates see only exit statuses. */
  proof?: Partial<TestLists> & Partial<Pick<Proof, "named" | "doubts" | "results">>;
  observations: Partial<Observations> = {
    coverage: { percent: 100, needed: 95, of: "the project" },
  };
  writer = "a";
  clock = 1000;

  constructor(type: RequestType = "feature", { believed = false, small = false } = {}) {
    if (type === "refactor") this.checks = { ...this.checks, coverage: "c" };
    this.add(
      { type: "started", requestType: type, believed, small },
      { type: "based", base: null, policy: { ...policy, checks: this.checks } },
      { type: "moved", role: "prd", state: isLight(type) ? "handed-off" : "draft" },
    );
    if (!believed) this.add({ type: "observed", change: NO_FILES, items: [] });
    this.write("prd", isLight(type) ? "Tidy" : "<goal>");
  }

  tick = () => (this.clock += 10);

  add(...events: NewEvent[]): this {
    this.ledger.push(
      ...stampEvents(this.ledger, events, new Date(this.tick()).toISOString(), this.writer),
    );
    return this;
  }

  write(
    name: EvidenceId | "prd" | "karpathy",
    text = name === "prd" ? prdText : evidenceText(name),
  ): this {
    const examined = `\n\nRead ${[...this.files.keys()]}.`;
    if (/review|baseline/.test(name) && !text.includes("\n\nRead ")) text += examined;
    this.documents.set(name, { text, at: this.tick() });
    return this;
  }

  edit(path = "src/a", text = `${this.clock}`): this {
    this.files.set(path, { text, at: this.tick() });
    return this;
  }

  get state() {
    return stateOf(this.ledger);
  }

  get request(): RequestFacts {
    const written = (path: string) => {
      const found = this.documents.get(path);
      return found && { path, lines: parseLines(found.text), writtenAt: found.at };
    };
    const { state, handoff, maxRepairCycles } = this;
    const evidence = evidenceFor(state.type, state.small).map((spec) => {
      const found = written(spec.id);
      const missing = found ? whyMissing(found.lines) : "does not exist";
      return {
        spec,
        required: spec.types.includes(state.type),
        path: spec.id,
        lines: [],
        writtenAt: 0,
        ...(missing ? { missing } : found),
      };
    });
    const prd = written("prd");
    return {
      id: "r",
      dir: "S",
      state,
      prd,
      acceptance: acceptanceItems(prd?.lines ?? []),
      evidence,
      karpathy: written("karpathy"),
      handoff,
      maxRepairCycles,
    };
  }

  get code(): Code {
    const { request, obstacle } = this;
    const files: Files = [...this.files].map(([path, { text }]) => ({
      path,
      before: null,
      after: hashText(text),
    }));
    const change = (path: string) => ({ path, class: classOf(path), status: "added" as const });
    const versionIn = (list: Files, path: string) => list.find((file) => file.path === path)?.after;
    const since = changesAskedAbout(request).flatMap((id) => {
      const earlier = request.state.changes.get(id);
      if (!earlier) return [];
      const paths = [...new Set([...earlier, ...files].map(({ path }) => path))].filter(
        (path) => versionIn(earlier, path) !== versionIn(files, path),
      );
      const at = (path: string) => this.files.get(path)?.at ?? this.clock;
      return [
        [id, paths.map((path) => ({ ...change(path), modifiedAt: at(path), touchedAt: at(path) }))],
      ];
    });
    return {
      files,
      changes: files.map(({ path }) => change(path)),
      since: Object.fromEntries(since),
      obstacle,
    };
  }

  get standing() {
    return standingOf(this.request, this.code);
  }

  /** Observes, decides and records, as the workflow does. */
  do(intent: Intent): Decision {
    const { request, code } = this;
    const gate = gateFor(request, code, intent);
    const available = Object.keys(this.checks);
    const needed = gate ? checksNeeded({ request, code, gate, by: "advance" }, available) : [];
    const results = needed.map((name) => ({
      name,
      command: name,
      status: this.failing.includes(name) ? ("failed" as const) : ("passed" as const),
    }));
    const proof = this.proof && needed.length > 0 ? proofOf(this.proof) : undefined;
    const rules = { policy: { ...policy, checks: this.checks }, alteredScripts: [] };
    const decision = decide(
      request,
      code,
      intent,
      gate && {
        gate,
        available,
        results: proof?.results ?? results,
        proof,
        rules,
        ...this.observations,
      },
    );
    this.add(
      ...results.map((result): NewEvent => ({ type: "checked", ...result, seconds: 0 })),
      ...decision.events,
    );
    if (decision.setAside === "handoff") this.handoff = undefined;
    else if (this.state.closed) this.handoff = "handoff";
    return decision;
  }

  /** The codes of the problems that refuse an advance. */
  advance(flags: GateFlags = {}): string[] {
    return codes(this.do({ to: "advance", ...flags }));
  }

  move(role: Role, state: State, flags: GateFlags = {}): string[] {
    return codes(this.do({ to: "transition", role, state, ...flags }));
  }

  /** Does the current step's work honestly, but for the texts given. */
  work(texts: Partial<Record<EvidenceId, string>> = {}): this {
    const { step } = this.standing;
    if (step === "prd") return this.write("prd");
    if (step === "implement")
      return this.edit(
        { docs: "docs/a", chore: "test/a", config: "config/a" }[this.state.type as string],
      );
    for (const { spec, required } of this.request.evidence)
      if (spec.step === step && required) this.write(spec.id, texts[spec.id]);
    return this;
  }

  until(step: StepId): this {
    for (let turns = 0; this.standing.step !== step; turns++) {
      const problems = this.work().advance({ confirm: true });
      if (problems.length > 0 || turns > 12)
        throw new Error(`Stuck at ${this.standing.step}: ${problems}`);
    }
    return this;
  }

  /** Another checkout's copy of it. */
  fork(writer: string): Builder {
    const { ledger, documents, files, clock, handoff } = this;
    return Object.assign(
      new Builder(),
      structuredClone({ ledger, documents, files, clock, handoff }),
      { writer },
    );
  }
}

export const codes = ({ problems }: Decision): string[] => [
  ...new Set(problems.map(({ code }) => code)),
];

export const at = (step: StepId, type?: RequestType): Builder => new Builder(type).until(step);

let round = 0;
export const report = (result: string, verdict: string) => ({
  "test-report": `- A1: pass\n- A2: ${result}, try ${++round}\n\nverdict: ${verdict}\n`,
});
