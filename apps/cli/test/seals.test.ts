import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  Agent,
  agentAt,
  type Envelope,
  evidenceText,
  type Files,
  folder,
  type Project,
  repository,
  run,
  shop,
  shopFiles,
  tick,
  unprivileged,
} from "@peaks/testkit";
import { describe, expect, test } from "vitest";

const stale = ({ data }: Envelope) =>
  data.problems.filter((each: any) => each.code === "EVIDENCE_STALE").map((each: any) => each.path);
const runs = (project: Project) => project.read("runs").length;
const at = async (step: string, files: Files, ...flags: string[]) =>
  (await Agent.start(shop(files), ...flags)).until(step);

describe("a document covers the code as it stood when it was written", () => {
  test("also if the gate between them refused", async () => {
    const agent = (await agentAt("review")).work({
      "code-review": "- [HIGH] overflow\n\nverdict: pass\n",
    });
    expect((await agent.advance()).code).toBe("REVIEW_BLOCKED");
    agent.code().project.edit(agent.path("code-review"), "overflow", "overflow (fixed)");
    expect(stale(await agent.advance())).toEqual([
      agent.path("security-review"),
      agent.path("perf-baseline"),
    ]);
    expect(await agent.finish()).toBe("passed");
  });

  test.each<[string, (agent: Agent) => unknown]>([
    ["an edit", (agent) => agent.code()],
    ["a deletion", ({ project }) => project.remove("src/old.js")],
    ["a change of mode", ({ project }) => chmodSync(join(project.root, "src/cart.js"), 0o755)],
    [
      "an edit whose time is set back",
      (agent) => utimesSync(join(agent.code().project.root, "src/cart.js"), 5, 5),
    ],
  ])("also if no gate was tried before %s", async (_, change) => {
    const agent = (await at("review", { "src/old.js": "1" })).work();
    tick();
    change(agent);
    expect((await agent.project.ok("resume")).staleArtifacts).toHaveLength(3);
    expect(stale(await agent.advance())).toHaveLength(3);
  });

  test("an edit before it, a tie and a touch outdate nothing", async () => {
    const agent = (await agentAt("review")).code().work();
    const paths = ["src/cart.js", ...agent.step.write.map(({ path }) => path)];
    for (const path of paths) utimesSync(join(agent.project.root, path), 1e9, 1e9);
    await agent.advance();
    agent.work();
    tick();
    agent.project.write({ "src/cart.js": agent.project.read("src/cart.js") });
    expect((await agent.advance()).data.step.outcome).toBe("passed");
  });

  test("the step asks again only for the reviews that a new test outdates", async () => {
    const { project } = await agentAt("qa");
    project.write({ "test/more.txt": "one more case\n" });
    expect((await project.ok("next")).step).toMatchObject({
      id: "review",
      write: [{ evidence: "code-review" }],
    });
  });

  test("a review that has passed and leaves tests out stands when the test it names is renamed", async () => {
    const agent = await agentAt("review");
    const { project } = agent;
    project.write({ "test/more.txt": "one more case\n" });
    tick();
    agent.work();
    project.write({
      [agent.path("security-review")]: "more.txt tries the only input.\n\nverdict: pass\n",
    });
    expect((await agent.advance()).data.step.id).toBe("qa");
    project.remove("test/more.txt");
    project.write({ "test/other.txt": "one more case\n" });
    expect(await agent.finish()).toBe("passed");
  });

  test("punctuation does not renew it", async () => {
    const agent = (await agentAt("qa")).code();
    agent.project.edit(agent.path("code-review"), "cart.js.", "cart.js!。");
    expect(stale(await agent.advance())).toHaveLength(3);
  });

  test("moving the base does not renew it", async () => {
    const agent = await agentAt("qa");
    const { project, rid } = agent;
    project.write({ "src/late.js": "1" }).git("add", "src/late.js");
    project.git("commit", "-qm", "late");
    await project.ok("request", "rebase", rid, "--base-ref", "HEAD", "--reason", "hide it");
    expect(stale(await agent.advance())).toHaveLength(3);
  });

  test("the step's command shows what changed since", async () => {
    const agent = (await agentAt("qa")).code("// one more");
    const { diff } = (await agent.next()).data.step;
    expect((await agent.project.shell(diff)).stdout.match(/^[-+][^-+].*/gm)).toEqual([
      "+// one more",
    ]);
  });
});

describe("one standing", () => {
  test("after a refusal, resume, next, the status line and the dashboard agree", async () => {
    const agent = await agentAt("qa");
    const { project } = agent;
    await project.cli(["statusline"]);
    await agent.code().advance();
    expect([
      (await project.ok("resume")).step,
      (await project.ok("next")).step.id,
      (await project.cli(["statusline"])).stdout.split(" · ")[2],
      (await project.ok("project", "dashboard")).requests[0].step,
    ]).toEqual(["review", "review", "review", "review"]);
  });

  test("a reason that speaks of a cycle is only text", async () => {
    const { project, rid } = await agentAt("qa");
    for (const cycle of [1, 2, 3])
      await project.ok(
        "request",
        "transition",
        rid,
        "--role",
        "rd",
        "--state",
        "qa-handoff",
        "--reason",
        `QA cycle ${cycle}: a remark`,
      );
    expect(await project.ok("request", "repair-status", rid)).toMatchObject({ cycleCount: 0 });
  });

  test("a PRD that is written anew without its Status block loses nothing", async () => {
    const agent = await agentAt("prd");
    agent.project.write({
      [agent.path("prd")]: "## Goals\n\n- Less\n\n## Acceptance criteria\n\n- A1: one\n- A2: two\n",
    });
    expect((await agent.advance()).data.step.id).toBe("plan");
    expect(agent.project.read(agent.path("prd"))).toMatch(
      /- A2: two\n\n## Status\n\n.*\n- state: handed-off/,
    );
  });

  test("verify-pipeline speaks of the code that is here", async () => {
    const agent = await agentAt("done");
    const verify = () => agent.project.peaks("workflow", "verify-pipeline", "--rid", agent.rid);
    agent.project.write({ "src/unrelated.js": "1" }).commit();
    expect((await verify()).ok).toBe(true);
    agent.code("// BUG");
    expect(await verify()).toMatchObject({ ok: false, code: "CHANGED_SINCE_PASSED" });
  });
});

describe("confirmations", () => {
  const config = (checks: object) => ({ ".peaks/config.json": JSON.stringify({ checks }) });

  test("a reworded item outdates its result, and needs the user", async () => {
    const agent = (await agentAt("qa")).work();
    tick();
    agent.project.edit(agent.path("prd"), "is 900", "is 1000");
    const refusal = await agent.advance("--confirm");
    expect(stale(refusal)).toContain(agent.path("test-report"));
    expect(refusal.data.problems.at(-1)).toMatchObject({
      code: "CONFIRMATION_REQUIRED",
      message: expect.stringMatching(/A1 was reworded.*900.*1000/),
    });
    expect(await agent.project.ok("resume")).toMatchObject({
      status: "waiting",
      questions: [expect.stringContaining("A1")],
    });
    await agent.work().follow(refusal);
    expect(agent.project.read(agent.step.handoff)).toMatch(
      /## Confirmed by the user\n\n- A1 was reworded/,
    );
  });

  test("--confirm approves no loss of a check that the user has not seen", async () => {
    const coverage =
      "mkdir -p coverage && printf 'SF:src/cart.js\\nLF:1\\nLH:1\\nend_of_record\\n' > coverage/lcov.info";
    const scripts = JSON.stringify({ scripts: { lint: "true", test: "sh test/run.sh" } });
    const files = {
      ".gitignore": "runs\ncoverage\n",
      ".peaks/config.json": "{}",
      "package.json": scripts,
    };
    const agent = (await at("plan", files, "--type", "refactor")).work();
    const advice = await agent.advance();
    agent.project.write(config({ coverage }));
    const refusal = await agent.project.follow(advice.nextActions.at(-1));
    expect(refusal.data.problems.map((each: any) => each.message).join()).toMatch(
      /lint check.*was removed.*test check.*was removed/,
    );
    await agent.follow(refusal);
    agent.project.write(config({ coverage, lint: "npm run lint", test: "npm run test" }));
    expect(await agent.finish()).toBe("passed");
    expect(agent.project.read(agent.step.handoff)).not.toContain("was removed");
  });

  test("a question goes once its cause is undone, and an approval has to be given again", async () => {
    const agent = (await agentAt("implement")).code();
    const { project } = agent;
    await project.write(config({ test: "sh test/run.sh quick" })).peaks("advance");
    expect((await project.ok("next")).step.questions).toHaveLength(1);
    project.git("checkout", ".peaks/config.json");
    expect(await project.ok("resume")).not.toHaveProperty("questions");
    await project.write(config({ test: "sh test/run.sh quick" })).ok("advance", "--confirm");
    project.git("checkout", ".peaks/config.json");
    await project.peaks("advance");
    await agent.next();
    project.write(config({ test: "sh test/run.sh quick" }));
    expect((await agent.work().advance("--confirm")).code).toBe("CONFIRMATION_REQUIRED");
  });
});

describe("code identity", () => {
  test("a script that loses its mode is tested and reviewed again", async () => {
    const project = shop({ "src/tool.sh": "true\n", "test/run.sh": "src/tool.sh\n" });
    chmodSync(join(project.root, "src/tool.sh"), 0o755);
    project.commit();
    const agent = (await (await Agent.start(project)).until("qa")).work();
    chmodSync(join(project.root, "src/tool.sh"), 0o644);
    expect((await agent.advance()).data.problems.map((each: any) => each.code)).toEqual(
      expect.arrayContaining(["EVIDENCE_STALE", "CHECK_FAILED"]),
    );
  });

  test("a fix that is only a mode is a change", async () => {
    const agent = await at("implement", {
      "src/tool.sh": "true\n",
      "test/run.sh": "src/tool.sh\n",
    });
    chmodSync(join(agent.project.root, "src/tool.sh"), 0o755);
    expect((await agent.advance()).ok).toBe(true);
  });

  test.each<[string, (project: Project) => unknown]>([
    [
      "a deleted skip-worktree file",
      (project) => [
        project.git("update-index", "--skip-worktree", "src/data.txt"),
        project.remove("src/data.txt"),
      ],
    ],
    [
      "converted line endings",
      (project) => project.write({ "src/data.txt": "one\r\n" }).git("add", "src/data.txt"),
    ],
  ])("no earlier run answers for %s", async (_, hide) => {
    const files = {
      ".gitattributes": "* text=auto\n",
      "src/data.txt": "one\n",
      "test/run.sh": "grep -qx one src/data.txt\n",
    };
    const agent = (await at("qa", files)).work();
    hide(agent.project);
    expect((await agent.advance()).code).toBe("CHECK_FAILED");
  });

  test("a change elsewhere in the repository has the checks run again", async () => {
    const outer = repository({ "lib/x.js": "1" });
    const project = outer.at("app").write(shopFiles);
    outer.commit();
    const agent = (await (await Agent.start(project)).until("qa")).work();
    outer.write({ "lib/x.js": "2" });
    expect((await agent.advance()).data.step.outcome).toBe("passed");
    expect(runs(project)).toBe(2);
  });

  test("source in openspec/ is source", async () => {
    const agent = await agentAt("implement", "--type", "docs");
    agent.project.write({ "openspec/tool.js": "1", "openspec/notes.md": "1" });
    expect((await agent.advance()).data.problems).toMatchObject([
      { code: "TYPE_MISMATCH", message: expect.stringContaining("(openspec/tool.js)") },
    ]);
  });

  test.each([
    ["src/build/plan.js", 'import "./build/plan.js";', true],
    ["src/local_rates.py", "from local_rates import RATE", true],
    ["build/cart.js", 'import "../build/cart.js";', false],
    ["src/local_notes.js", "// nothing imports it", false],
  ])("the ignored file %s, beside %j, is refused: %s", async (path, line, isRefused) => {
    const agent = await at("implement", { ".gitignore": "runs\npinned\nbuild/\nlocal_*\n" });
    agent.code(line).project.write({ [path]: "1" });
    const result = await agent.advance();
    expect(result.data.problems?.map((each: any) => [each.code, each.path])).toEqual(
      isRefused ? [["IGNORED_SOURCE", path]] : undefined,
    );
    if (isRefused) await agent.project.shell(result.nextActions[0]!);
    expect(await agent.finish()).toBe("passed");
  });

  test("an unreadable untracked file stops nothing", async () => {
    const agent = await agentAt("implement");
    const project = agent
      .code()
      .project.write({ "src/secret.js": "1" })
      .withEnv({ HOME: folder().root });
    const cli = unprivileged(project);
    chmodSync(join(project.root, "src/secret.js"), 0);
    const peaks = async (command: string) =>
      JSON.parse(
        (
          await run(process.execPath, [...cli, command, "--json"], {
            cwd: project.root,
            env: project.env,
          })
        ).stdout,
      ).data;
    expect((await peaks("advance")).step.id).toBe("review");
    expect(await peaks("resume")).toMatchObject({
      kind: "in-flight",
      changedFiles: ["src/cart.js", "src/secret.js"],
    });
  });

  test.each(["prototype", "__proto__", "constructor"])(
    "an untracked file named %s is part of the base",
    async (name) => {
      const agent = await Agent.start(shop().write({ [name]: "1" }), "--type", "docs");
      agent.source = "README.md";
      expect(await agent.finish()).toBe("passed");
    },
  );

  test.runIf(process.platform === "linux")(
    "a source file with a Latin-1 name is seen",
    async () => {
      const agent = await agentAt("implement");
      const file = Buffer.from(`${agent.project.root}/src/caf\xe9.js`, "latin1");
      writeFileSync(file, "1");
      await agent.advance();
      await agent.until("qa");
      agent.project.commit();
      expect((await agent.next()).data.step.id).toBe("qa");
      writeFileSync(file, "2");
      expect(stale(await agent.advance())).toHaveLength(3);
    },
  );

  test("a huge file and many links cost resume no hashing", async () => {
    const real = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
    const bin = folder({
      git: `#!/bin/sh\necho "$@" >> "$(dirname "$0")/calls"\nexec "${real}" "$@"\n`,
    });
    chmodSync(join(bin.root, "git"), 0o755);
    const { project } = await agentAt("implement");
    truncateSync(join(project.write({ "data.bin": "" }).root, "data.bin"), 50e6);
    for (let link = 0; link < 200; link++)
      symlinkSync("README.md", join(project.root, `link-${link}`));
    const watched = project.withEnv({ PATH: `${bin.root}:${process.env.PATH}` });
    for (const recorded of [false, true]) {
      if (recorded) await project.ok("session", "checkpoint");
      await watched.ok("resume");
      expect(bin.read("calls")).not.toContain("data.bin");
      expect(bin.read("calls").split("\n").length).toBeLessThan(10);
    }
  });
});

test("a hook seals a review as it is written, so that a later touch cannot renew it", async () => {
  const agent = (await agentAt("review")).work();
  const input = JSON.stringify({
    tool_name: "Write",
    tool_input: { file_path: agent.path("code-review") },
  });
  await agent.project.cli(["hook", "post-tool-use"], input);
  agent.code().project.write({ [agent.path("perf-baseline")]: evidenceText("perf-baseline") });
  agent.project.edit(agent.path("code-review"), /$/, "\n");
  expect(stale(await agent.advance())).toEqual([
    agent.path("code-review"),
    agent.path("security-review"),
  ]);
});
