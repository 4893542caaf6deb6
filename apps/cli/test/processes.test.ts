import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { Agent, type Project, peaksBin, shop } from "@peaks/testkit";
import { expect, test, vi } from "vitest";

/** A check with one child in its process group and one that leaves it. */
async function spawning(ending: string, checkTimeoutSeconds = 100) {
  const stray = `const c = require("child_process").spawn("sleep", ["300"], { detached: true, stdio: "ignore" }); c.unref(); console.log(c.pid)`;
  const project = shop({
    ".peaks/config.json": JSON.stringify({
      checks: { test: "sh test/run.sh" },
      checkTimeoutSeconds,
    }),
    "test/run.sh": `trap '' TERM; sleep 300 & echo $! $(node -e '${stray}') > runs; ${ending}\n`,
  });
  return (await (await Agent.start(project)).until("implement")).code();
}

function survivors(project: Project): string[] {
  const pids = project.read("runs").trim().split(" ");
  expect(pids).toHaveLength(2);
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", pids.join()], { encoding: "utf8" });
  return stdout.split("\n").filter((state) => /^[^Z]/.test(state));
}

test.each([
  ["exit 0", true],
  ["wait", false],
])("no child outlives a check that ends with %s", async (ending, ok) => {
  const agent = await spawning(ending, 3);
  expect((await agent.advance()).ok).toBe(ok);
  await vi.waitFor(() => expect(survivors(agent.project)).toEqual([]), 5000);
});

test("no child outlives peaks after Ctrl+C, and no lock was held", async () => {
  const agent = await spawning("wait");
  const { project } = agent;
  const peaks = spawn(process.execPath, [peaksBin, "advance"], {
    cwd: project.root,
    env: project.env,
  });
  await vi.waitFor(() => expect(survivors(project)).toHaveLength(2), 20_000);
  await project.ok("request", "transition", agent.rid, "--role", "ui", "--state", "blocked");
  peaks.kill("SIGINT");
  await once(peaks, "exit");
  await vi.waitFor(() => expect(survivors(project)).toEqual([]), 5000);
  expect((await agent.next()).data.step.id).toBe("implement");
});
