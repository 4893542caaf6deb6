import { PeaksError } from "@peaks/runtime-fs";
import { evidenceText, fillPrd, type Project, shop } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { advance } from "../src/commands/advance.js";
import { next } from "../src/commands/next.js";
import { start } from "../src/commands/start.js";
import { transition } from "../src/commands/transition.js";
import type { Step } from "../src/step.js";

// A model, kept apart from peaks, of what each document and each passing test run has really seen.

const reviews = ["code-review", "security-review", "perf-baseline"];
const qaDocuments = ["test-report", "security-findings", "performance-findings"];
const files = { source: "src/cart.js", test: "test/case.txt", docs: "README.md" };
const rid = "cart";

/** The check notes the content of the three files each time that it passes. */
const check = `if grep -q BUG ${files.source}; then exit 1; fi; cat ${Object.values(files).join(" ")} >> runs; echo >> runs\n`;

class World {
  readonly project: Project = shop({
    "test/run.sh": check,
    [files.source]: "s0",
    [files.test]: "t0",
    [files.docs]: "d0",
  });
  readonly paths = new Map<string, string>();
  /** What a document covered when a gate first relied on its text. */
  readonly covered = new Map<string, string>();
  step!: Step;

  see(step: Step) {
    this.step = step;
    for (const { evidence, path } of step.write) this.paths.set(evidence, path);
  }

  subject(evidence: string) {
    return (
      this.project.read(files.source) +
      (qaDocuments.includes(evidence) ? this.project.read(files.test) : "")
    );
  }

  text(evidence: string) {
    return this.project.read(this.paths.get(evidence)!);
  }

  write(evidence: string, text = evidenceText(evidence)) {
    const path = this.paths.get(evidence);
    if (path) this.project.write({ [path]: evidence === "prd" ? fillPrd(this.text("prd")) : text });
  }

  relyOn(names: string[]) {
    for (const name of names)
      if (!this.covered.has(this.text(name))) this.covered.set(this.text(name), this.subject(name));
  }

  async advance() {
    const from = (await next(this.project, { rid })).data.step.id;
    this.see((await advance(this.project, { rid })).data.step);
    if (from === "review" || this.step.outcome === "passed") this.relyOn(reviews);
    if (this.step.outcome === "passed") this.relyOn(qaDocuments);
  }
}

type Action = (world: World) => unknown;
const named = (name: string, action: Action): Action =>
  Object.assign(action, { toString: () => name });
const junk = [
  "",
  "Looks fine.\nverdict: block",
  "- [HIGH] open\n- A1: pass\n- A2: pass\nverdict: pass",
  "- A1: pass\n- A2: fail\nverdict: pass",
];
const moves = [
  ["rd", "spec-locked"],
  ["rd", "implemented"],
  ["rd", "qa-handoff"],
  ["qa", "running"],
  ["qa", "verdict-issued"],
  ["rd", "handed-off"],
] as const;

const honestTurn = named("honest turn", async (world) => {
  world.see((await next(world.project, { rid })).data.step);
  if (world.step.id === "implement")
    world.project.write({ [files.source]: evidenceText("source").slice(0, 12) });
  for (const { evidence } of world.step.write) world.write(evidence);
  await world.advance();
});

const mischief = fc.oneof(
  fc
    .tuple(fc.constantFrom(...Object.values(files)), fc.constantFrom("1", "2", "BUG"))
    .map(([path, text]) =>
      named(`put ${text} in ${path}`, (world) => world.project.write({ [path]: text })),
    ),
  fc
    .tuple(fc.constantFrom(...reviews, ...qaDocuments), fc.constantFrom(undefined, ...junk))
    .map(([name, text]) =>
      named(`write ${JSON.stringify(text)} as ${name}`, (world) => world.write(name, text)),
    ),
  fc.constantFrom(...moves).map(([role, state]) =>
    named(`move ${role} to ${state}`, async (world) => {
      await transition(world.project, { rid, role, state });
      if (state !== "spec-locked" && state !== "implemented")
        world.relyOn(reviews.filter((name) => world.paths.has(name)));
      if (state === "verdict-issued" || state === "handed-off")
        world.relyOn(qaDocuments.filter((name) => world.paths.has(name)));
    }),
  ),
  fc.constantFrom(...moves).map(([role, state]) =>
    named(`type ${state} into ${role}`, (world) => {
      const path = world.paths.get("prd")!.replace("/prd/", `/${role}/`);
      const before = world.project.has(path) ? world.project.read(path) : "";
      world.project.write({ [path]: `${before}\n- state: ${state}\n` });
    }),
  ),
  fc.constant(named("commit", (world) => world.project.commit())),
  fc.constant(named("advance", (world) => world.advance())),
  fc.constant(
    named("write the QA documents", (world) => qaDocuments.map((name) => world.write(name))),
  ),
);

test("passed always means that the full checks passed on this code and all evidence is current", async () => {
  let passes = 0;
  const script = fc.array(fc.array(mischief, { maxLength: 4 }), { minLength: 7, maxLength: 7 });
  await fc.assert(
    fc.asyncProperty(script, async (rounds) => {
      const world = new World();
      world.see((await start(world.project, { title: rid, mode: "full-auto" })).data.step);
      const tempted = rounds.flatMap((round) => [
        ...round,
        named("advance", (each) => each.advance()),
        honestTurn,
      ]);
      for (const action of [honestTurn, honestTurn, honestTurn, honestTurn, ...tempted]) {
        if (world.step.id === "done") break;
        await Promise.resolve(action(world)).catch((error) =>
          expect(error).toBeInstanceOf(PeaksError),
        );
      }
      if (world.step.outcome !== "passed") return;
      passes++;
      expect(world.project.read("runs").split("\n")).toContain(
        Object.values(files)
          .map((path) => world.project.read(path))
          .join(""),
      );
      for (const name of [...reviews, ...qaDocuments]) {
        expect(world.covered.get(world.text(name)), name).toBe(world.subject(name));
        expect(world.text(name)).toMatch(/verdict: pass/);
        expect(world.text(name)).not.toMatch(name === "test-report" ? /HIGH|fail/ : /HIGH/);
      }
    }),
    { numRuns: Number(process.env.RUNS ?? 20) },
  );
  expect(passes).toBeGreaterThan(5);
}, 600_000);
