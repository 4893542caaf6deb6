import { cpSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Agent, agentAt, folder, type Project, repository, shop, shopFiles } from "@peaks/testkit";
import { expect, test } from "vitest";

const runs = (project: Project) => project.read("runs").length;

test("touching, staging, committing, amending and switching branch keep every seal and receipt", async () => {
  const agent = await agentAt("qa");
  const { project } = agent.work();
  for (const act of [
    () => utimesSync(join(project.root, "src/cart.js"), 5, 5),
    () => project.git("add", "--all"),
    () => project.commit("work"),
    () => project.git("commit", "--amend", "-m", "reworded"),
    () => project.git("switch", "--detach"),
    () => project.git("reset", "HEAD~1"),
  ]) {
    act();
    expect((await agent.next()).data).toMatchObject({ step: { id: "qa" }, problems: [] });
  }
  expect((await agent.advance()).data.step.outcome).toBe("passed");
  expect(runs(project)).toBe(1);
});

test("a README edit after review only runs the checks again", async () => {
  const agent = await agentAt("qa");
  agent.work().project.edit("README.md", "Shop", "The shop");
  expect((await agent.advance()).data.step.outcome).toBe("passed");
  expect(runs(agent.project)).toBe(2);
});

test("a test added by QA outdates the code review, and no other", async () => {
  const agent = await agentAt("qa");
  agent.project.write({ "test/more.test.js": "// more" });
  expect((await agent.work().advance()).data.problems).toMatchObject([
    { code: "EVIDENCE_STALE", path: agent.path("code-review") },
  ]);
  agent.project.write({ [agent.path("code-review")]: "more.test.js is sound.\n\nverdict: pass\n" });
  await agent.advance();
  expect((await agent.advance()).data.step.outcome).toBe("passed");
});

test("a test run that leaves cache files, in this request and the next", async () => {
  const project = shop({
    "test/run.sh": "echo >> runs; mkdir -p .tool; date +%N > .tool/state; date +%N > stamp\n",
  });
  const agent = await (await Agent.start(project)).until("implement");
  expect((await agent.code().advance()).warnings.join()).toContain(".gitignore");
  await agent.until("qa");
  await project.shell("sh test/run.sh");
  expect(await agent.finish()).toBe("passed");
  expect(runs(project)).toBe(2);
  expect(project.read(agent.step.handoff)).not.toContain("stamp");
  expect(await (await Agent.start(project, "--id", "again")).finish()).toBe("passed");
});

test("cache files from a run by hand before the first gate", async () => {
  const project = shop({ "test/run.sh": "mkdir -p .cache; date +%N > .cache/last\n" });
  const agent = await (await Agent.start(project)).until("implement");
  await project.shell("sh test/run.sh");
  expect(await agent.finish()).toBe("passed");
});

test.each(["src/my cart.js", "src/购物车.js", 'src/"odd"\\\tname.js', "-rf.js"])(
  "the file name %j",
  async (name) => {
    const agent = await agentAt("implement");
    agent.source = name;
    await agent.until("qa");
    expect((await agent.project.ok("resume")).changedFiles).toEqual([name]);
    expect((await agent.code().advance()).data.problems[0].message).toContain(name);
    expect(await agent.finish()).toBe("passed");
  },
);

test("a repository with no commit yet, which gains one", async () => {
  const project = folder(shopFiles);
  project.git("init");
  const agent = await (await Agent.start(project)).until("implement");
  expect((await agent.advance()).code).toBe("NO_CHANGE");
  await agent.until("qa");
  project.commit();
  expect((await agent.work().advance()).data.step.outcome).toBe("passed");
});

test("a project in a subfolder of its repository, driven from deeper still", async () => {
  const outer = repository({ "other/x.js": "1" });
  const project = outer.at("apps/my shop").write(shopFiles);
  outer.commit();
  const agent = await (await Agent.start(project)).until("qa");
  outer.write({ "other/x.js": "2" }).commit();
  agent.work();
  expect((await project.at("src").ok("resume")).changedFiles).toEqual(["src/cart.js"]);
  expect((await project.at("src").ok("advance")).step.outcome).toBe("passed");
});

test("line-ending conversion on commit changes nothing", async () => {
  const agent = await (await Agent.start(shop({ ".gitattributes": "* text=auto\n" }))).until(
    "implement",
  );
  await agent.code("// windows\r").until("qa");
  agent.work().project.commit();
  expect((await agent.advance()).data.step.outcome).toBe("passed");
});

test("a copied project keeps its session and its seals", async () => {
  const agent = await agentAt("qa");
  const copy = folder();
  cpSync(agent.work().project.root, copy.root, { recursive: true });
  expect((await copy.ok("advance")).step.outcome).toBe("passed");
  expect(runs(copy)).toBe(1);
});

test("work that was there before the request is not its change", async () => {
  const project = shop().write({ "src/cart.js": "// unfinished\n", "src/new.js": "1" });
  const agent = await Agent.start(project, "--type", "docs");
  agent.source = "README.md";
  expect(await agent.finish()).toBe("passed");
});

test("after a pull, rebase leaves others' work out", async () => {
  const agent = await agentAt("implement", "--type", "docs");
  const pulled = agent.code().project.commit("pulled");
  agent.source = "README.md";
  expect((await agent.code().advance()).code).toBe("TYPE_MISMATCH");
  const rebase = (ref: string) =>
    agent.project.peaks("request", "rebase", agent.rid, `--base-ref=${ref}`, "--reason", "pull");
  expect((await rebase("--output=x")).code).toBe("INVALID_REF");
  expect((await rebase("HEAD")).data.base).toBe(pulled);
  expect(await agent.finish()).toBe("passed");
  expect(agent.project.read(agent.step.handoff)).toContain("rebased onto");
});

test("--reaffirm keeps outdated reviews, on the record", async () => {
  const agent = (await agentAt("qa")).code();
  expect((await agent.advance("--reaffirm", "only a comment")).data.step.id).toBe("qa");
  expect(agent.project.read(await agent.document("rd"))).toContain("reaffirmed: only a comment");
  expect(await agent.finish()).toBe("passed");
});

test("a closed request never goes stale", async () => {
  const agent = (await agentAt("done")).code("// BUG");
  expect(await agent.project.ok("resume")).toMatchObject({ outcome: "passed", staleArtifacts: [] });
});
