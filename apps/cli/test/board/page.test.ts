import { Agent, agentAt, folder, shop } from "@peaks/testkit";
import { expect } from "vitest";
import { expectAccessible, greenWords, isGone, openBoard, shows, soon, test } from "./support.js";

test("an empty project says how to begin, and a card appears and moves without a reload", async () => {
  const project = shop();
  const { page, region } = await openBoard(project);
  await shows(page.getByRole("main"), "peaks start");
  await expectAccessible(page);
  const agent = await Agent.start(project);
  await shows(region("PRD"), "Add discount");
  await agent.work().advance();
  await shows(region("Plan"), "Add discount");
  expect(await region("PRD").innerText()).not.toContain("Add discount");
});

test("HTML and script in a title or a document show as text", async () => {
  const html = "<script>document.title=1</script><img src=x onerror=alert(1)>";
  const project = shop();
  const agent = new Agent(project, await project.ok("start", html, "--id", "markup"));
  const links = "[run](javascript:alert(1)) ![picture](https://pictures.invalid/a.png)";
  project.edit(agent.path("prd"), "## Goals", `## Goals\n\nSee ${html} ${links}\n`);
  const { page, region } = await openBoard(project);
  await shows(region("PRD"), html);
  await region("PRD").getByRole("link").click();
  await shows(page.getByRole("article"), `See ${html}`);
  expect(await page.locator("main :is(script, img, [href^=javascript])").count()).toBe(0);
});

test("the keyboard reaches the search first, copies a command, and keeps its place", async () => {
  const agent = await agentAt("implement");
  const { page, region, sheet } = await openBoard(agent.project, 390);
  const focused = page.locator(":focus");
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await shows(region("Implement"), "Add discount");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  await press("Tab");
  expect(await focused.getAttribute("type")).toBe("search");
  await press("Tab", "Enter");
  await shows(region("Documents"), "Ten percent off");
  await press("Tab", "Tab", "Enter");
  await shows(region("Next"), "Copied");
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(agent.step.command);

  await region("Documents").locator("summary").last().focus();
  const header = (await sheet.locator("header").first().boundingBox())!;
  for (let stop = 0; stop < 4; stop++) {
    await press("Shift+Tab");
    expect((await focused.boundingBox())!.y).toBeGreaterThanOrEqual(header.y + header.height);
  }

  await agent.work().advance();
  await shows(region("Review"), "Add discount");
  await press("Escape");
  await soon(() => page.locator(".card:focus").count()).toBe(1);
  await press("/");
  expect(await focused.getAttribute("type")).toBe("search");
});

test("Back closes a request, and does not open one that was closed", async () => {
  const { page, region, sheet, url } = await openBoard((await Agent.start(shop())).project);
  await region("PRD").getByRole("link").click();
  await shows(sheet, "Timeline");
  const link = page.url();
  await page.goBack();
  await isGone(sheet);
  for (const open of [
    () => region("PRD").getByRole("link").click(),
    () => page.goto("about:blank").then(() => page.goto(link)),
  ]) {
    await open();
    await shows(sheet, "Timeline");
    await sheet.getByRole("button", { name: "Close" }).click();
    await soon(() => page.url()).toBe(url);
    await page.goBack();
    expect(page.url()).toBe("about:blank");
    await page.goForward();
  }
});

test("memory search opens the rest of its results, and a note has its title and kind", async () => {
  const old = Array.from({ length: 19 }, (_, n) => [
    `.peaks/memory/old-${n}.md`,
    `Round cents, ${n}.`,
  ]);
  const project = folder(Object.fromEntries(old));
  await project.ok(
    "memory",
    "add",
    "--title",
    "Money is in cents",
    "--kind",
    "rule",
    "--body",
    "Store **whole** cents.",
  );
  await project.ok("memory", "add", "--title", "Dates", "--body", "Store UTC.");
  const { page, region, sheet } = await openBoard(project);
  await page.getByRole("searchbox").fill("cents");
  await region("Memory").getByRole("button", { name: "Show 10 more" }).click();
  await soon(() => region("Memory").getByRole("link").count()).toBe(20);
  await expectAccessible(page);
  await region("Memory").getByRole("link", { name: "Money" }).click();
  await shows(sheet.locator("header"), "Money is in cents", "rule");
  await shows(sheet.locator("strong"), "whole");
});

test("an open request says when the server is suspended or stopped, and catches up after a restart", async () => {
  const agent = await agentAt("plan");
  const { page, region, sheet, server, restart } = await openBoard(agent.project);
  await region("Plan").getByRole("link").click();
  await soon(() => greenWords(sheet)).toContain("passed");
  const notice = sheet.getByRole("alert");
  server.signal("SIGSTOP");
  await shows(notice, "not answering");
  // A trial click fails on an element that something covers.
  await notice.click({ trial: true });
  expect(await greenWords(sheet)).toEqual([]);
  server.signal("SIGCONT");
  await isGone(notice);

  await server.stop();
  await shows(notice, "not answering");
  await agent.work().advance();
  await restart();
  await shows(region("Timeline"), "Passed the Plan gate");
  await page.keyboard.press("Escape");
  await shows(page.getByRole("status"), "Live");
});

test("the address without its secret shows nothing of the project", async () => {
  const { page, url } = await openBoard((await Agent.start(shop())).project);
  const stranger = await page.context().browser()!.newPage();
  expect((await stranger.goto(new URL("/", url).href))?.status()).toBe(403);
  expect(await stranger.content()).toContain("Open the whole address");
  await stranger.close();
});
