import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, folder, type Project, pinSource, workspaceRoot } from "@peaks/testkit";
import { expect, test } from "vitest";

const fixtures = join(workspaceRoot, "fixtures/released-v1");
const names = readdirSync(fixtures).flatMap((name) =>
  name.endsWith(".json") ? name.slice(0, -5) : [],
);

/** Lays a recorded workspace out again, with the same commits. */
function released(name: string) {
  const {
    requestId: rid,
    commits,
    files,
    answers,
  } = JSON.parse(readFileSync(join(fixtures, `${name}.json`), "utf8"));
  const date = "2020-01-01T00:00:00Z";
  const project = folder();
  project.git("init", "--quiet", "--initial-branch=main");
  for (const { id, files } of commits)
    expect(
      project.withEnv({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }).write(files).commit(),
    ).toBe(id);
  return { project: project.write(files), rid, answers };
}

async function answersOf(project: Project, rid: string) {
  return {
    resume: await project.ok("resume", "--rid", rid),
    repairStatus: (await project.peaks("request", "repair-status", rid)).data,
    log: (await project.ok("log", "--rid", rid)).entries,
  };
}

/** A write that moves nothing. */
const firstWrite = (rid: string) => ["request", "init", "--role", "ui", "--id", rid, "--apply"];

test.each(names)("%s gives the same answers, before and after it is migrated", async (name) => {
  const { project, rid, answers } = released(name);
  // Its reviews are outdated at their own step, which that peaks did not list.
  if (name === "warned") answers.resume.staleArtifacts = { length: 3 };
  const before = project.snapshot();
  expect(await answersOf(project, rid)).toMatchObject(answers);
  expect(project.snapshot()).toEqual(before);

  await project.ok(...firstWrite(rid));
  expect(await answersOf(project, rid)).toMatchObject(answers);
  const after = project.snapshot();
  expect(Object.keys(after).filter((path) => /_runtime.*ledger\/.*json/.test(path))).toHaveLength(
    1,
  );
  const old = Object.entries(before).filter(([path]) => path.includes("/proof/"));
  expect(after).toMatchObject(Object.fromEntries(old));
});

const closed = ["passed", "passed-and-committed", "bypassed", "blocked"];

test.each(names.filter((name) => !closed.includes(name)))("%s can be finished", async (name) => {
  const { project, rid } = released(name);
  if (name === "failed-check") project.edit("src/cart.js", "BUG", "fixed");
  // An open request meets today's gates, so its change needs a test that shows it.
  if (name !== "docs")
    project.write({ ".git/info/exclude": "pinned\n" }).edit("test/run.sh", /^/, pinSource);
  if (name === "unverified")
    await project.ok("request", "reopen", rid, "--reason", "finish it", "--confirm");
  const agent = new Agent(
    project,
    await project.ok("resume", "--accept", "--rid", rid, "--mode", "full-auto"),
  );
  if (name === "docs") agent.source = "README.md";
  expect(await agent.finish()).toBe(name === "waived" ? "bypassed" : "passed");
  expect(
    project.read(agent.step.handoff).match(/^- (?!test\/run)\S+ \((modified|added)\)/gm),
  ).toEqual(
    {
      docs: ["- README.md (modified)"],
      committed: ["- README.md (modified)", "- src/cart.js (modified)"],
      "confirmed-check": ["- .peaks/config.json (modified)", "- src/cart.js (modified)"],
    }[name] ?? ["- src/cart.js (modified)"],
  );
});

test.each(["qa", "committed"])("the seals of %s still tell an edit", async (name) => {
  const { project, rid } = released(name);
  project.write({ "src/cart.js": "// edited\n" });
  expect((await project.peaks("advance", "--rid", rid)).code).toBe("EVIDENCE_STALE");
});

test.each(["passed", "passed-and-committed"])("%s knows its files", async (name) => {
  const { project, rid } = released(name);
  const verify = () => project.peaks("workflow", "verify-pipeline", "--rid", rid);
  expect((await verify()).ok).toBe(true);
  project.write({ "src/cart.js": "// edited\n" });
  expect((await verify()).code).toBe("CHANGED_SINCE_PASSED");
});

test("a migration that is killed at any write loses nothing", async () => {
  const { project: original, rid, answers } = released("second-cycle");
  const die = join(workspaceRoot, "tools/stress/die-at-write.cjs");
  for (let write = 1, status: number | null = null; status !== 0; write++) {
    const project = folder();
    cpSync(original.root, project.root, { recursive: true });
    ({ status } = await project
      .withEnv({ NODE_OPTIONS: `--require "${die}"`, DIE_AT_WRITE: `${write}` })
      .cli(firstWrite(rid)));
    expect(status === 0 && write < 3).toBe(false);
    expect(await answersOf(project, rid), `write ${write}`).toMatchObject(answers);
  }
});
