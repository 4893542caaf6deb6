import assert from "node:assert/strict";
import type { Envelope, Files, Project } from "./project.js";

/**
 * Stands in for an agent's tests where those are not the point: it pins whatever the source is in the
 * project itself, and holds a scratch copy, which borrows its history, to that. So every change is proven.
 */
export const pinSource = `pin=$(find . '(' -name '.?*' -o -path ./build ')' -prune -o -type f '(' -name '*.js' -o -path './src/*' ')' -exec cksum {} + 2>/dev/null | sort)
if [ -f "$(git rev-parse --git-path objects/info/alternates)" ]; then [ "$pin" = "$(cat pinned)" ] || exit 1; else echo "$pin" > pinned; fi
`;

/**
 * A project with a quick, real test command. It fails while the source says BUG, and counts its
 * runs in the ignored file `runs`.
 */
export const shopFiles: Files = {
  ".gitignore": "runs\npinned\n",
  ".peaks/config.json": JSON.stringify({ checks: { test: "sh test/run.sh" } }),
  "README.md": "# Shop\n",
  "src/cart.js": "export const total = 1;\n",
  "test/run.sh": `${pinSource}echo >> runs\nif grep -r BUG src; then exit 1; fi\n`,
};

export interface Step {
  id: string;
  command: string;
  write: { evidence: string; path: string; required: boolean }[];
  [field: string]: any;
}

let serial = 0;

/** Waits until the next file to be written gets a later time than the last one did. */
export function tick(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12);
}

/** Honest text for a piece of evidence. It differs on every call, as a redone document does. */
export function evidenceText(evidence: string, examined = "src/cart.js"): string {
  const round = `Round ${++serial}.`;
  const texts: Record<string, string> = {
    plan: `${round}\n\n## Scope\n\n- src/cart.js\n`,
    "bug-analysis": `## Root cause\n\n${round}\n\n## Fix approach\n\nRound once.\n`,
    "test-cases": `${round}\n\n- A1: ten percent\n- A2: out of range\n`,
    "test-report": `${round}\n\n- A1: pass\n- A2: pass\n\nverdict: pass\n`,
  };
  return texts[evidence] ?? `${round} Nothing found in ${examined}.\n\nverdict: pass\n`;
}

/** A PRD skeleton with its gaps filled. */
export function fillPrd(skeleton: string): string {
  return skeleton
    .replace(/- A1: <.*/, "- A1: Ten percent off 1000 is 900.\n- A2: A percentage over 100 throws.")
    .replace(/^- <.*/gm, "- Totals can be discounted.");
}

/** Plays an agent that works one request through the built CLI. */
export class Agent {
  project: Project;
  rid: string;
  step: Step;
  /** The file that its implementation changes. */
  source = "src/cart.js";
  /** Every path that a step has named, by evidence. */
  readonly paths: Record<string, string> = {};

  /** Takes up a request from the `data` of a command that printed its step. */
  constructor(project: Project, data: { requestId: string; step: Step }) {
    this.project = project;
    this.rid = data.requestId;
    this.step = this.see(data.step);
  }

  /** Starts a request, in full-auto unless the flags name a mode. */
  static async start(project: Project, ...flags: string[]): Promise<Agent> {
    return new Agent(
      project,
      await project.ok("start", "Add discount", "--mode", "full-auto", ...flags),
    );
  }

  private see(step: Step): Step {
    for (const { evidence, path } of step.write) this.paths[evidence] = path;
    this.step = step;
    return step;
  }

  path(evidence: string): string {
    return this.paths[evidence] ?? assert.fail(`no step has named ${evidence}`);
  }

  /** The path of one role's request document. */
  async document(role: string): Promise<string> {
    return (await this.project.ok("request", "show", this.rid, "--role", role)).path;
  }

  /** Changes the source a little. */
  code(text = `// change ${++serial}`): this {
    tick();
    const before = this.project.has(this.source) ? this.project.read(this.source) : "";
    this.project.write({ [this.source]: `${before}${text}\n` });
    return this;
  }

  /** Does the current step's work honestly, except for the texts given by evidence id. */
  work(texts: Record<string, string> = {}): this {
    if (this.step.id === "implement") return this.code();
    for (const { evidence, path, required } of this.step.write) {
      const honest = (): string =>
        evidence === "prd"
          ? fillPrd(this.project.read(path))
          : evidenceText(evidence, this.examined(path));
      const given = texts[evidence] ?? this.answers(evidence, path);
      const own =
        given && this.step.id === "review" ? `${given}\n\nRead ${this.examined(path)}.\n` : given;
      if (required || evidence in texts) this.project.write({ [path]: own ?? honest() });
    }
    return this;
  }

  /** A small request's review, if its skeleton asks for the results of some items. */
  private answers(evidence: string, path: string): string | undefined {
    const asked =
      evidence === "code-review" &&
      this.project.has(path) &&
      this.project.read(path).match(/^- A\d(?=: <)/gm);
    return asked
      ? `${asked.map((item) => `${item}: pass`).join("\n")}\n\nverdict: pass\n`
      : undefined;
  }

  /** The changed files that a review's skeleton lists, or that its last text named. */
  private examined(path: string): string {
    const text = this.project.has(path) ? this.project.read(path) : "";
    const listed = /(?:examined:|found in) (.*?)\.?$/m.exec(text)?.[1]?.split(", ") ?? [];
    return [...new Set([this.source, ...listed])].join(", ");
  }

  private after(envelope: Envelope): Envelope {
    if (envelope.data.step) this.see(envelope.data.step);
    return envelope;
  }

  async advance(...flags: string[]): Promise<Envelope> {
    return this.after(await this.project.peaks("advance", "--rid", this.rid, ...flags));
  }

  async next(): Promise<Envelope> {
    return this.after(await this.project.peaks("next", "--rid", this.rid));
  }

  /** Runs a refusal's printed way out, which must work. */
  async follow(refusal: Envelope): Promise<void> {
    assert.notDeepEqual(refusal.nextActions, []);
    for (const command of refusal.nextActions) {
      const result = this.after(await this.project.follow(command));
      assert(result.ok, JSON.stringify(result));
    }
  }

  /** Works honestly, running each printed command, until the request is at this step. */
  async until(id: string): Promise<this> {
    for (let turns = 0; this.step.id !== id; turns++) {
      assert(turns < 12, `stuck at ${this.step.id}`);
      const result = this.after(await this.work().project.follow(this.step.command));
      assert(result.ok, JSON.stringify(result));
    }
    return this;
  }

  /** Works honestly to the end, and gives the outcome. */
  async finish(): Promise<string> {
    await this.next();
    return (await this.until("done")).step.outcome;
  }
}
