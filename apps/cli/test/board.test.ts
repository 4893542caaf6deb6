import { findChromium } from "@peaks/playwright-pool";
import { Agent, agentAt, folder, keepRunning, type Project, shop, workGroup } from "@peaks/testkit";
import { type Browser, chromium, type Locator } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";

const executablePath = findChromium(process.env);
const skip = !executablePath && process.env.CI !== "true";
if (skip)
  process.stderr.write(
    "\nSKIPPING THE BOARD'S BROWSER TESTS: install Chromium or Chrome to run them.\n\n",
  );

let browser: Browser;

/** Opens a project's board. The test fails on a script error or a request to anywhere else. */
async function openBoard(project: Project, width = 1280) {
  const server = keepRunning(project, ["board", "--port", "0"]);
  const { url, port } = (await server.next()).data;
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: { width, height: 800 }, permissions });
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  return { page, region, server, port };
}

const shows = (place: Locator, text: string) =>
  expect.poll(() => place.innerText(), { timeout: 30_000 }).toContain(text);

describe.skipIf(skip)("the board in Chromium", () => {
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  test("an empty project says how to begin, and a card appears and moves without a reload", async () => {
    const project = shop();
    const { page, region } = await openBoard(project);
    await shows(page.getByRole("main"), "peaks start");
    const agent = await Agent.start(project);
    await shows(region("PRD"), "Add discount");
    await agent.work().advance();
    await shows(region("Plan"), "Add discount");
    expect(await region("PRD").innerText()).not.toContain("Add discount");
  });

  test("editing source marks the review outdated and names the file", async () => {
    const agent = await agentAt("qa");
    const { page, region } = await openBoard(agent.project);
    await region("QA").getByRole("link").click();
    const review = region("Evidence").getByRole("listitem").filter({ hasText: "Code review" });
    await shows(review, "current");
    agent.code();
    await shows(review, "outdated");
    await shows(review, "src/cart.js");
    await page.keyboard.press("Escape");
    await shows(region("Review"), "Code review predates changes to src/cart.js");
  });

  test("a failed check shows its output, and the keyboard reaches the next command", async () => {
    const agent = await agentAt("implement");
    await agent.code("// BUG in rounding").advance();
    const { page, region } = await openBoard(agent.project, 380);
    await shows(region("Implement"), "failing");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(380);
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await shows(region("Checks"), "BUG in rounding");
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    await shows(region("Next"), "Copied");
    expect(await page.evaluate("navigator.clipboard.readText()")).toBe(agent.step.command);
  });

  test("a group's graph recolours", async () => {
    const project = shop(workGroup("billing", { "WD-01": "IMPLEMENTING", "WD-02": "DRAFT WD-01" }));
    const { page } = await openBoard(project);
    const node = page.getByRole("link", { name: /WD-02/ });
    const colour = () => node.evaluate((element) => getComputedStyle(element).backgroundColor);
    await shows(node, "blocked");
    const before = await colour();
    expect(await page.locator(".graph path").count()).toBe(1);
    await project.ok("work", "claim", "billing", "WD-01", "IMPLEMENTING", "COMPLETE");
    await shows(node, "ready");
    expect(await colour()).not.toBe(before);
    await node.click();
    await shows(page.getByRole("dialog"), "WD-02 works");
  });

  test("memory search finds a note and opens it", async () => {
    const project = folder();
    await project.ok("memory", "add", "--title", "Money", "--body", "Store **whole** cents.");
    await project.ok("memory", "add", "--title", "Dates", "--body", "Store UTC.");
    const { page, region } = await openBoard(project);
    await page.getByRole("searchbox").fill("cents");
    await shows(region("Memory"), "Money");
    expect(await region("Memory").innerText()).not.toContain("Dates");
    await region("Memory").getByRole("link").click();
    await shows(page.getByRole("dialog").locator("strong"), "whole");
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

  test("the page recovers after the server restarts, with what it missed", async () => {
    const agent = await Agent.start(shop());
    const { page, region, server, port } = await openBoard(agent.project);
    await shows(region("PRD"), "Add discount");
    await server.stop();
    await shows(page.getByRole("status"), "Reconnecting");
    await agent.work().advance();
    keepRunning(agent.project, ["board", "--port", String(port)]);
    await shows(region("Plan"), "Add discount");
    await shows(page.getByRole("status"), "Live");
  });
});
