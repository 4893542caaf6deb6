import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, type Project, peaksBin, shop } from "@peaks/testkit";
import { expect, test, vi } from "vitest";

/** A suite that counts its runs, notes its pid and its teardown, and goes on until the file `go` exists. */
const suite = `echo >> runs
trap 'echo > torn-down; exit 1' TERM
setsid sleep 600 &
echo $$ $! > pids
until [ -f go ]; do sleep 0.05; done
! grep -r BUG src
`;

async function slowShop(settings = {}, script = suite): Promise<Agent> {
  const checks = { lint: "echo >> lints", test: "sh test/run.sh" };
  const project = shop({
    ".gitignore": "runs\nlints\npids\ngo\ntorn-down\n",
    ".peaks/config.json": JSON.stringify({ checks, ...settings }),
    "test/run.sh": `[ ! -f .git/objects/info/alternates ] || exit 0\n${script}`,
  });
  return (await (await Agent.start(project)).until("implement")).code();
}

const patiently = { timeout: 30_000 };

/** Starts `advance`, and waits until its suite is running. */
async function advancing(project: Project): Promise<ChildProcess> {
  const { root, env } = project;
  const child = spawn(process.execPath, [peaksBin, "advance"], { cwd: root, env, stdio: "ignore" });
  await vi.waitUntil(() => project.has("pids"), patiently);
  return child;
}

async function expectNothingLeft(project: Project): Promise<void> {
  const { stdout } = await project.shell('ps -o stat= -p "$(cat pids)"');
  expect(stdout.replace(/Z.*|\s/g, "")).toBe("");
  expect(project.has("torn-down")).toBe(true);
}

test("timeout 4 peaks advance, repeated, finishes a 9-second suite that ran once", async () => {
  const { project } = await slowShop({}, "echo >> runs; sleep 9");
  const statuses = [];
  while (statuses.at(-1) !== 0 && statuses.length < 8)
    statuses.push(
      (await project.shell(`timeout 4 "${process.execPath}" "${peaksBin}" advance`)).status,
    );
  expect([statuses[0], statuses.at(-1)]).toEqual([124, 0]);
  expect([project.read("runs"), project.read("lints")]).toEqual(["\n", "\n"]);
});

test.each(["SIGTERM", "SIGHUP", "SIGKILL"] as const)(
  "after %s the run goes on, and its failure is on record",
  async (signal) => {
    const agent = (await slowShop()).code("BUG");
    const { project } = agent;
    const child = await advancing(project);
    child.kill(signal);
    await once(child, "exit");
    expect((await project.ok("resume")).checking).toBe(true);
    project.write({ go: "" });
    await vi.waitUntil(async () => (await project.ok("resume")).status === "failing", patiently);
    expect((await agent.advance()).code).toBe("CHECK_FAILED");
    expect(project.read("runs")).toBe("\n");
    // Once it has been shown, a failure is run again, as its cause may lie outside the code.
    await agent.advance();
    expect(project.read("runs")).toBe("\n\n");
  },
);

test("calls at the same time share one run, also while it leaves litter", async () => {
  const agent = await slowShop({}, `echo a > out.csv\n${suite}`);
  const calls = [1, 2, 3].map(() => agent.project.peaks("slice", "check"));
  await vi.waitUntil(() => agent.project.has("pids"), patiently);
  expect((await agent.advance("--wait", "1")).code).toBe("CHECK_RUNNING");
  agent.project.write({ go: "" });
  for (const { data } of await Promise.all(calls))
    expect(data.stages[1]).toEqual({ name: "unit-tests", status: "passed" });
  expect((await agent.advance()).ok).toBe(true);
  expect(agent.project.read("runs")).toBe("\n");
});

test("--wait gives the command that goes on waiting", async () => {
  const agent = await slowShop();
  const running = await agent.advance("--wait", "2");
  expect(running).toMatchObject({
    code: "CHECK_RUNNING",
    nextActions: [`peaks advance --rid ${agent.rid} --wait 2`],
  });
  agent.project.write({ go: "" });
  await agent.follow(running);
  expect([agent.step.id, agent.project.read("runs")]).toEqual(["review", "\n"]);
});

test("an edit under a run ends it, and the new code is tested instead", async () => {
  const agent = await slowShop();
  (await advancing(agent.project)).kill("SIGKILL");
  const refusal = agent.code("BUG").advance();
  await vi.waitUntil(() => agent.project.read("runs") === "\n\n", patiently);
  agent.project.write({ go: "" });
  expect((await refusal).data.problems[0].message).toContain("failed.\nsrc/cart.js:BUG");
});

test("Ctrl+C stops the run after its teardown, and keeps the checks that had passed", async () => {
  const agent = await slowShop();
  const child = await advancing(agent.project);
  child.kill("SIGINT");
  await once(child, "exit");
  await expectNothingLeft(agent.project);
  agent.project.write({ go: "" });
  expect((await agent.advance()).ok).toBe(true);
  expect([agent.project.read("lints"), agent.project.read("runs")]).toEqual(["\n", "\n\n"]);
});

test("abandon stops a run whose caller is gone", async () => {
  const { project, rid } = await slowShop();
  (await advancing(project)).kill("SIGKILL");
  await project.ok("abandon", rid, "--reason", "not now");
  await expectNothingLeft(project);
});

test("a timeout stops a run whose caller is gone", async () => {
  const agent = await slowShop({ checkTimeoutSeconds: 2 });
  (await advancing(agent.project)).kill("SIGKILL");
  expect((await agent.advance()).data.problems[0].message).toContain("timed out");
  await expectNothingLeft(agent.project);
});

test("a suite that ignores SIGTERM is killed", async () => {
  const agent = await slowShop(
    { checkTimeoutSeconds: 1 },
    "trap '' TERM; echo $$ > pids; echo > torn-down; sleep 600",
  );
  expect((await agent.advance()).code).toBe("CHECK_FAILED");
  await expectNothingLeft(agent.project);
});

test("a run whose own process is killed leaves nothing running, and is run again", async () => {
  const agent = await slowShop();
  const { project } = agent;
  (await advancing(project)).kill("SIGKILL");
  await project.shell("kill -9 $(ls .peaks/_runtime/runs/*.running | sed -n 's/-.*@.*//p')");
  await vi.waitFor(() => expectNothingLeft(project.write({ "torn-down": "" })), patiently);
  project.write({ go: "" });
  expect((await agent.advance()).ok).toBe(true);
});

test("a caller whose run is killed under it is told so, and not that the change fails", async () => {
  const { project } = await slowShop();
  const proving = project.peaks("prove");
  await vi.waitUntil(() => project.has("pids"), patiently);
  await project.shell("kill -9 $(ls .peaks/_runtime/runs/*.running | sed -n 's/-.*@.*//p')");
  const { message, data } = await proving;
  expect(message).toBe("The change has no result from the test check (interrupted).");
  expect(data.checks.at(-1).detail).toContain("was killed or could not start");
});
