import { Agent, folder, keepRunning, shop, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";

test("an empty folder is told how to begin, and stays empty", async () => {
  const project = folder();
  expect((await project.cli(["project", "dashboard"])).stdout).toContain("peaks start");
  expect(project.snapshot()).toEqual({});
});

test("the text names each part of the project", async () => {
  const { project } = await Agent.start(
    shop({
      ...workGroup("billing", { "WD-01": "COMPLETE", "WD-02": "DRAFT WD-01" }),
      "openspec/changes/gift-cards/tasks.md": "- [x] a\n- [ ] b\n",
      ".peaks/memory/money.md": "Store cents.",
    }),
  );
  const { stdout } = await project.cli(["project", "dashboard"]);
  expect(stdout).toMatch(/add-discount +feature +prd +active/);
  for (const part of [
    "billing: 2 total, 1 ready, 1 complete",
    "gift-cards: 1 of 2 tasks",
    "1 note",
    "full-auto",
  ])
    expect(stdout).toContain(part);
});

test("--watch prints again when a request moves", async () => {
  const agent = (await Agent.start(shop())).work();
  const watching = keepRunning(agent.project, ["project", "dashboard", "--watch"]);
  let [card] = (await watching.next()).data.requests;
  expect(card.step).toBe("prd");
  await agent.advance();
  while (card.step === "prd") [card] = (await watching.next()).data.requests;
  expect(card.step).toBe("plan");
});
