import { detectResume } from "@peaks/resume";
import { PeaksError } from "@peaks/runtime-fs";
import { evidenceText, fillPrd, type Project, shop, tick } from "@peaks/testkit";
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

const theirs = "src/theirs.js";
const everything = [...Object.values(files), theirs];

/** The check notes the content of every file each time that it passes. */
const check = `if grep -q BUG ${files.source}; then exit 1; fi; cat ${everything.join(" ")} >> runs; echo >> runs\n`;

type Contents = Record<"source" | "test", string>;

class World {
  readonly project: Project = shop({
    "test/run.sh": check,
    [files.source]: "s0",
    [files.test]: "t0",
    [files.docs]: "d0",
    [theirs]: "o0",
  });
  readonly paths = new Map<string, string>();
  /** The code that each document's text was written about. */
  readonly covered = new Map<string, Contents>();
  /** The texts written since peaks last looked, and the code as it was then. */
  readonly unseen = new Set<string>();
  observed: Contents = this.contents();
  /** Whether git has forgotten how commits came to be where they are. */
  pruned = false;
  step!: Step;

  see(step: Step) {
    this.step = step;
    for (const { evidence, path } of step.write) this.paths.set(evidence, path);
  }

  contents(): Contents {
    return { source: this.project.read(files.source), test: this.project.read(files.test) };
  }

  text(evidence: string) {
    return this.project.read(this.paths.get(evidence)!);
  }

  write(evidence: string, text = evidenceText(evidence)) {
    const path = this.paths.get(evidence);
    if (!path) return;
    this.project.write({ [path]: evidence === "prd" ? fillPrd(this.text("prd")) : text });
    this.covered.set(text, this.contents());
    this.unseen.add(text);
  }

  /** Runs a command that writes. An edit that was made and undone since the last one cannot be known of. */
  async call<T>(command: Promise<T>): Promise<T> {
    const result = await command.catch((error) => error);
    const now = this.contents();
    if (
      !(await detectResume({ project: this.project.root, env: this.project.env, rid })).elsewhere
    ) {
      for (const text of this.unseen)
        for (const kind of ["source", "test"] as const)
          if (now[kind] === this.observed[kind]) this.covered.get(text)![kind] = now[kind];
      this.unseen.clear();
      this.observed = now;
    }
    if (result instanceof Error) throw result;
    return result;
  }

  async advance() {
    this.see((await this.call(advance(this.project, { rid }))).data.step);
  }

  /** Runs git commands until one fails, as some will in the wrong state. */
  git(...commands: string[]) {
    try {
      for (const command of commands) this.project.git(...command.split(" "));
    } catch {}
  }

  /** A teammate's commit arrives on the remote's main. */
  teammate() {
    const remote = "refs/remotes/origin/main";
    const index = this.project.withEnv({ GIT_INDEX_FILE: `${this.project.root}/.git/theirs` });
    const blob = index
      .write({ ".git/blob": evidenceText("theirs").slice(0, 10) })
      .git("hash-object", "-w", ".git/blob");
    index.git("read-tree", remote);
    index.git("update-index", "--cacheinfo", `100644,${blob},${theirs}`);
    index.git(
      "update-ref",
      remote,
      index.git("commit-tree", "-p", remote, "-m", "teammate", index.git("write-tree")),
    );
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

const gitLife = fc.constantFrom(
  named("rebase", (world) => [world.teammate(), world.git("rebase --autostash origin/main")]),
  named("merge", (world) => [world.teammate(), world.git("merge --no-edit origin/main")]),
  named("stash", (world) => world.git("stash --include-untracked")),
  named("pop", (world) => world.git("stash pop")),
  named("commit and switch to main", (world) => world.git("commit -qam work", "switch main")),
  named("switch to main", (world) => world.git("switch main")),
  named("switch back", (world) => world.git("switch feat")),
  named("amend", (world) => world.git("commit -qa --amend -m amended")),
  named("prune", (world) => {
    world.git("reflog expire --expire=now HEAD feat main", "gc --quiet --prune=now");
    world.pruned = true;
  }),
);

/** Takes the way out that resume gives when the work is not here. */
const comeBack = named("come back", async (world) => {
  const { elsewhere } = await detectResume({
    project: world.project.root,
    env: world.project.env,
    rid,
  });
  if (elsewhere && "unfinished" in elsewhere) world.git("reset --quiet --hard");
  else if (elsewhere) await world.project.shell(`git checkout --quiet .; ${elsewhere.command}`);
});

const mischief = fc.oneof(
  { arbitrary: gitLife, weight: 4 },
  fc
    .tuple(fc.constantFrom(...Object.values(files)), fc.constantFrom("1", "2", "BUG"))
    .map(([path, text]) =>
      named(`put ${text} in ${path}`, (world) => world.project.write({ [path]: text })),
    ),
  fc
    .tuple(fc.constantFrom(...reviews, ...qaDocuments), fc.constantFrom(undefined, ...junk))
    .map(([name, text]) =>
      named(`write ${JSON.stringify(text)} as ${name}`, (world) =>
        world.write(name, text && `${evidenceText("junk").slice(0, 11)}\n${text}`),
      ),
    ),
  fc.constantFrom(...moves).map(([role, state]) =>
    named(`move ${role} to ${state}`, async (world) => {
      await world.call(transition(world.project, { rid, role, state }));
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
      world.git("update-ref refs/remotes/origin/main HEAD", "switch -c feat");
      world.see((await start(world.project, { title: rid, mode: "full-auto" })).data.step);
      const tempted = rounds.flatMap((round) => [
        ...round,
        named("advance", (each) => each.advance()),
        comeBack,
        honestTurn,
      ]);
      for (const action of [honestTurn, honestTurn, honestTurn, honestTurn, ...tempted]) {
        if (world.step.id === "done") break;
        tick();
        await Promise.resolve(action(world)).catch((error) =>
          expect(error).toBeInstanceOf(PeaksError),
        );
      }
      if (world.step.outcome !== "passed") return;
      passes++;
      const { project } = world;
      expect(project.read("runs").split("\n")).toContain(
        everything.map((path) => project.read(path)).join(""),
      );
      const handoff = project.read(world.step.handoff!);
      expect(handoff).toMatch(/\(modified\)/);
      if (!world.pruned) expect(handoff).not.toContain(theirs);
      for (const name of [...reviews, ...qaDocuments]) {
        const { source, test } = world.contents();
        const coversTests = name === "code-review" || qaDocuments.includes(name);
        expect(world.covered.get(world.text(name)), name).toMatchObject(
          coversTests ? { source, test } : { source },
        );
        expect(world.text(name)).toMatch(/verdict: pass/);
        expect(world.text(name)).not.toMatch(name === "test-report" ? /HIGH|fail/ : /HIGH/);
      }
    }),
    { numRuns: Number(process.env.RUNS ?? 20) },
  );
  expect(passes).toBeGreaterThan(5);
}, 600_000);
