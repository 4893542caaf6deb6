import { readdirSync } from "node:fs";
import { join } from "node:path";
import { agentAt, folder, shop } from "@peaks/testkit";
import { expect, test } from "vitest";

const twelve = <T>(act: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: 12 }, (_, index) => act(index)));

test.each(["blocked", "handed-off"])(
  "twelve transitions to %s at once keep twelve notes",
  async (state) => {
    const agent = (await agentAt("prd")).work();
    await twelve((index) =>
      agent.project.ok(
        "request",
        "transition",
        agent.rid,
        "--role",
        "prd",
        "--state",
        state,
        "--reason",
        `note ${index}`,
      ),
    );
    expect(new Set(agent.project.read(agent.path("prd")).match(/note \d+/g)).size).toBe(12);
  },
);

test("twelve inits at once make one session", async () => {
  const project = folder();
  const ids = new Set(
    (await twelve(() => project.ok("workspace", "init"))).map((data) => data.sessionId),
  );
  expect(readdirSync(join(project.root, ".peaks/_runtime"))).toEqual([
    ".gitignore",
    ...ids,
    "cache",
    "session.json",
  ]);
});

test("twelve starts of one id have one winner, and twelve request inits all succeed", async () => {
  const project = shop();
  const results = await twelve(() => project.peaks("start", "Same"));
  expect(results.filter(({ ok }) => ok)).toHaveLength(1);
  await twelve((index) =>
    project.ok(
      "request",
      "init",
      "--role",
      ["prd", "rd", "qa"][index % 3]!,
      "--id",
      "other",
      "--apply",
    ),
  );
  expect((await project.ok("request", "list")).requests[0].states).toEqual({
    prd: "draft",
    rd: "draft",
    qa: "draft",
  });
});

test("twelve advances at once on a return use one repair cycle", async () => {
  const agent = (await agentAt("qa")).work({
    "test-report": "- A1: fail\n- A2: pass\nverdict: return-to-rd\n",
  });
  await twelve(() => agent.advance());
  expect((await agent.project.ok("request", "repair-status", agent.rid)).cycleCount).toBe(1);
});
