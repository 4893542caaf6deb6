import { Agent, agentAt, passWd, shop, workGroup } from "@peaks/testkit";
import { expect } from "vitest";
import {
  begin,
  expectAccessible,
  installHooks,
  inWindow,
  isGone,
  openBoard,
  runCommands,
  shows,
  soon,
  test,
  worktree,
} from "./support.js";

const NEEDS = "Needs you";

test("pauses in several windows and worktrees are at the top, with their notes", async () => {
  const project = shop();
  const fire = await installHooks(project);
  const [monday, side] = [inWindow(project, "monday"), inWindow(worktree(project, "side"), "side")];
  await begin(monday, "Export orders");
  await begin(side, "Limit sign-in");
  const busy = inWindow(project, "busy");
  for (let n = 0; n < 7; n++) await begin(busy, `Filler ${n}`);
  await fire(busy, "PostToolUse", { tool_use_id: "t1" });
  const { page, region, row } = await openBoard(project);
  await shows(region(NEEDS), "Nothing waits for you");
  await shows(region("PRD"), "working");

  await monday.ok("pause", "--note", "Waiting for the CSV columns");
  await side.ok("pause", "--note", "Ask about the lockout time");
  await fire(side, "SessionEnd", { reason: "other" });
  await shows(row(NEEDS, "Export orders"), "paused", "Waiting for the CSV columns");
  await shows(row(NEEDS, "Limit sign-in"), "Ask about the lockout time");
  await shows(region("PRD"), "Waiting for the CSV columns", "Ask about the lockout time");
  await shows(row("Checkpoints", "limit-sign-in"), "window closed, in .worktrees/side", "lockout");
  expect(await page.title()).toMatch(/^\(2\) /);
  expect(await page.getByRole("region").first().getAttribute("aria-label")).toBe(NEEDS);
  await expectAccessible(page);

  await runCommands(project, region(NEEDS));
  await shows(region(NEEDS), "Nothing waits for you");
});

test("a question is shown beside the command that approves it, and only where the request's own mode asks", async () => {
  const project = shop();
  const auto = (await begin(inWindow(worktree(project, "auto"), "auto"), "Go alone")).work();
  const assisted = await begin(
    inWindow(worktree(project, "asks"), "asks"),
    "Ask first",
    "assisted",
  );
  const dropper = await (await begin(inWindow(project, "drops"), "Drop an item")).until(
    "implement",
  );
  project
    .edit(dropper.path("prd"), /- A2: .*\n/, "")
    .edit(".peaks/config.json", "run.sh", "run.sh -q");
  expect((await dropper.code().advance()).code).toBe("CONFIRMATION_REQUIRED");
  const { page, region, row, sheet } = await openBoard(project);
  const question = row(NEEDS, "Drop an item");
  await shows(
    question,
    "no longer has A2",
    "A2 was: A percentage over 100 throws",
    "The test check changed from sh test/run.sh",
    "--confirm",
  );
  await shows(region("Implement"), "waiting");
  expect(await region(NEEDS).getByRole("listitem").count()).toBe(1);

  assisted.work();
  await shows(row(NEEDS, "Ask first"), "yet to agree to the PRD");
  await region("PRD")
    .getByRole("link", { name: /Go alone/ })
    .click();
  await shows(region("Next"), `${auto.step.command} --project .worktrees/auto`);
  expect(await sheet.innerText()).not.toMatch(/--confirm|user's yes/);
  await page.keyboard.press("Escape");

  await runCommands(project, region(NEEDS));
  await shows(region("Review"), "Drop an item");
  await shows(region("Plan"), "Ask first");
  await shows(region(NEEDS), "Nothing waits for you");
});

test("a failed check, a block, work on another branch and a noted question each have a command that works", async () => {
  const agent = await agentAt("implement");
  const { project } = agent;
  const parked = await begin(inWindow(worktree(project, "parked"), "p"), "Price list");
  const park = ["--role", "prd", "--state", "blocked", "--reason", "Needs a price list"];
  await parked.project.ok("request", "transition", parked.rid, ...park);
  await parked.project.ok(
    "session",
    "checkpoint",
    "--open-questions",
    "constructor: net or gross?",
  );
  const moved = await (await begin(inWindow(worktree(project, "moved"), "m"), "Move away")).until(
    "review",
  );
  moved.project.commit();
  await moved.project.ok("session", "checkpoint");
  moved.project.git("switch", "--quiet", "--create", "other", "main");
  await agent.code("// BUG in rounding").advance();

  const { region, row } = await openBoard(project);
  await shows(row(NEEDS, "Add discount"), "check failed", "BUG in rounding");
  await shows(row(NEEDS, "Price list"), "Needs a price list", "constructor: net or gross?");
  await shows(row(NEEDS, "Move away"), "on the branch moved");
  await runCommands(project, region(NEEDS));
  await isGone(row(NEEDS, "Needs a price list"));
  await isGone(row(NEEDS, "Move away"));
});

test("a work definition that the orchestrator has set aside asks its question", async () => {
  const project = shop(workGroup("billing", { "WD-01": "SPECIFIED", "WD-02": "SPECIFIED" }));
  await inWindow(project, "lead").ok("work", "run", "billing");
  await project.ok(
    "work",
    "orchestrator",
    "block",
    "billing",
    "WD-01",
    "--reason",
    "Which currency?",
  );
  const { page, row } = await openBoard(project);
  const need = row(NEEDS, "Title of WD-01");
  await shows(need, "blocked", "Which currency?");
  await shows(page.locator(".node", { hasText: "WD-01" }), "stopped");
  expect((await project.ok("project", "dashboard")).groupNeeds.join()).toContain("Which currency?");
  await page.getByRole("button", { name: "List" }).click();
  await shows(
    page.getByRole("list", { name: "Under way" }),
    "WD-02",
    "Held by",
    ".worktrees/billing--wd-02",
  );
  await runCommands(project, need);
  await isGone(need);
});

test.each(["saved", "never saved"])(
  "a lost worktree that the main checkout %s stays in sight with its request until they are recovered",
  async (seen) => {
    const project = shop();
    const agent = await (
      await begin(inWindow(worktree(project, "side"), "side"), "Limit sign-in")
    ).until("review");
    agent.project.commit();
    await begin(inWindow(project, "monday"), "Export orders");
    if (seen === "saved") await inWindow(project, "monday").ok("session", "checkpoint");
    const { region, row, page, sheet } = await openBoard(project);
    await shows(region("Review"), "Limit sign-in");

    project.git("worktree", "remove", "--force", ".worktrees/side");
    await begin(inWindow(project, "tuesday"), "Later work");
    await inWindow(project, "tuesday").ok("session", "checkpoint");
    await shows(region("Checkpoints"), "later-work");
    const need = row(NEEDS, "Worktree .worktrees/side");
    await shows(need, "lost", '"Limit sign-in" was open in it');
    expect((await project.ok("project", "dashboard")).health.ok).toBe(false);
    await page.locator(".card", { hasText: "Only its safety copy" }).click();
    await shows(sheet, "Ten percent off 1000");
    await page.keyboard.press("Escape");

    await runCommands(project, need);
    await shows(region(NEEDS), "Nothing waits for you");
    await shows(region("Review"), "Limit sign-in");
    expect((await agent.project.ok("next", "--rid", agent.rid)).step.id).toBe("review");
  },
);

test("a deleted folder that no checkpoint saw can be recovered too", async () => {
  const project = shop();
  worktree(project, "side");
  project.remove(".worktrees/side");
  const { row } = await openBoard(project);
  await shows(row(NEEDS, "side"), "The folder of side is gone");
  await runCommands(project, row(NEEDS, "side"));
  await isGone(row(NEEDS, "side"));
  expect(project.has(".worktrees/side/src/cart.js")).toBe(true);
});

test("work that was merged and removed is not lost, and keeps its card and its diff", async () => {
  const project = shop();
  const side = worktree(project, "side");
  await (await Agent.start(side)).finish();
  await begin(project, "Export orders");
  await project.ok("session", "checkpoint");
  side.commit();
  project.git("merge", "--quiet", "side");
  project.git("worktree", "remove", "--force", ".worktrees/side");
  project.git("branch", "--delete", "side");
  const { page, region } = await openBoard(project);
  await shows(region(NEEDS), "Nothing waits for you");
  expect(await page.getByRole("main").innerText()).not.toMatch(/lost|missing/i);
  await region("Done").getByRole("link").click();
  await shows(region("Changed files"), "// change");
  await soon(() => region("Conclusion").innerText()).toContain("Every gate passed");
});

test("finished work waits to land, and once it has, nothing is lost", async () => {
  const wds = { "WD-01": "SPECIFIED", "WD-02": "SPECIFIED", "WD-03": "SPECIFIED WD-01" };
  const project = shop(workGroup("g", wds));
  const lead = inWindow(project, "lead");
  await lead.ok("work", "run", "g", "--mode", "full-auto");
  await lead.ok("workspace", "init");
  await lead.ok("session", "checkpoint");
  for (const id of ["WD-01", "WD-02"])
    await passWd(lead.at(`.worktrees/g--${id.toLowerCase()}`), id, {
      [`src/${id}.js`]: `// ${id}\n`,
    });
  const { page, region, row, sheet } = await openBoard(project);
  const node = (hasText: string) => page.locator(".node", { hasText });
  await shows(row(NEEDS, "Finished work"), "WD-01", "WD-02", "peaks work land g");
  await shows(node("WD-01"), "to land");
  await shows(node("WD-03"), "blocked");

  await runCommands(project, region(NEEDS));
  await shows(node("WD-02"), "complete");
  await shows(node("WD-03"), "specified");
  await shows(region(NEEDS), "Nothing waits for you");
  expect(await region("Done").getByRole("link").count()).toBe(2);
  await region("Done").getByRole("link", { name: /WD-02/ }).click();
  await shows(sheet, "Landed on main", "// WD-02", "own files are as they passed");
});
