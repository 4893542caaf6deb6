import { type Project, shop, team, workGroup } from "@peaks/testkit";
import type { Locator } from "playwright-core";
import { expect } from "vitest";
import { expectAccessible, inWindow, openBoard, shows, soon, test } from "./support.js";

const id = (n: number): string => `WD-${String(n).padStart(2, "0")}`;
const title = (n: number): string =>
  `Carry the regional tax of order ${n} through refunds and credit notes`;

/** A group in which the first six can start, and each of the rest needs the one six before it. */
function largeGroup(size: number): Project {
  const wds = Array.from({ length: size }, (_, at) => [
    id(at + 1),
    at < 6 ? "DRAFT" : `DRAFT ${id(at - 5)}`,
  ]);
  const files = Object.entries(workGroup("billing", Object.fromEntries(wds)));
  const titled = (text: unknown) =>
    String(text).replace(/Title of WD-(\d+)/, (_, n) => title(Number(n)));
  return shop(Object.fromEntries(files.map(([path, text]) => [path, titled(text)])));
}

/** How many nodes lie wholly inside their graph's frame. */
const nodesInSight = (graph: Locator) =>
  graph.evaluate((frame) => {
    const outer = frame.getBoundingClientRect();
    return [...frame.querySelectorAll(".node")].filter((node) => {
      const { left, right, top, bottom } = node.getBoundingClientRect();
      const isInside =
        left >= outer.left && right <= outer.right && top >= outer.top && bottom <= outer.bottom;
      return isInside && getComputedStyle(node).visibility === "visible";
    }).length;
  });

test("a group of 40 lists what can start first, and its graph fits, zooms and cuts no title", async () => {
  const project = largeGroup(40);
  const { page, region, row, sheet } = await openBoard(project);
  const list = (name: string) => page.getByRole("list", { name });
  await shows(list("Can start"), ...[1, 2, 3, 4, 5, 6].map(title));
  expect((await list("Can start").getByRole("link").last().boundingBox())!.y).toBeLessThan(780);

  await inWindow(project, "monday").ok("work", "plan", "billing", "WD-01");
  await shows(list("Under way"), title(1), "Held by window monday");
  project.write({ ".work/billing/WD-40.md": "---\nid: [\n---\n" });
  await shows(list("Held up"), "WD-40", "damaged");
  await expectAccessible(page);

  await list("Waiting")
    .getByRole("link", { name: title(8), exact: true })
    .click();
  await row("Waiting for", "WD-02")
    .getByRole("link", { name: title(2) })
    .click();
  await shows(sheet, "WD-02 works");
  await shows(region("Needed by"), title(8));
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Graph" }).click();
  const graph = page.locator(".graph");
  await soon(() => nodesInSight(graph)).toBe(40);
  const cut = await graph
    .locator(".node, .title")
    .evaluateAll(
      (boxes) =>
        boxes.filter(
          (box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1,
        ).length,
    );
  expect(cut).toBe(0);
  const colour = (hasText: string) =>
    graph.locator(".node", { hasText }).evaluate((node) => getComputedStyle(node).backgroundColor);
  expect(await colour("WD-40")).not.toBe(await colour("WD-39"));
  await page.getByRole("button", { name: "Zoom in" }).click();
  await soon(() => nodesInSight(graph)).toBeLessThan(40);
  await page.getByRole("button", { name: "Fit" }).click();
  await soon(() => nodesInSight(graph)).toBe(40);
});

test("any of 500 can be reached, by the list, the graph or the search", async () => {
  const { page, region, sheet } = await openBoard(largeGroup(500), 390);
  await shows(region("Work groups"), "The goal of billing", title(6));
  expect((await page.getByText("The goal of billing").boundingBox())!.height).toBeGreaterThan(10);
  await page.getByRole("button", { name: "Show 488 more" }).click();
  await shows(region("Work groups"), title(500));
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  await page.getByRole("button", { name: "Graph" }).click();
  await soon(() => nodesInSight(page.locator(".graph"))).toBe(24);
  await page.getByRole("button", { name: "Draw all 500" }).click();
  await soon(() => nodesInSight(page.locator(".graph"))).toBe(500);
  await page.getByRole("searchbox").fill("order 437");
  await region("Matching work").getByRole("link").click();
  await shows(sheet, "WD-437 works");
});

test("a small group's graph recolours", async () => {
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
  await expectAccessible(page);
});

test("a graph that could not be drawn is drawn once the server is back", async () => {
  const { page, region, server, restart } = await openBoard(largeGroup(13));
  await shows(region("Work groups"), "Can start");
  await server.stop();
  await page.getByRole("button", { name: "Graph" }).click();
  await shows(region("Work groups"), "could not be drawn");
  await restart();
  await soon(() => nodesInSight(page.locator(".graph"))).toBe(13);
});

test("the list says who in the team holds a claim", async () => {
  const config = JSON.stringify({ sync: true, checks: { test: "true" } });
  const project = shop({
    ...workGroup("billing", { "WD-01": "DRAFT", "WD-02": "DRAFT" }),
    ".peaks/config.json": config,
  });
  const [first, second] = team(project, "First", "Second").clones;
  await first.ok("work", "plan", "billing", "WD-01");
  const { page, region } = await openBoard(second);
  await page.getByRole("button", { name: "List" }).click();
  await shows(region("Work groups"), "Can start");
  await second.ok("sync");
  await shows(page.getByRole("list", { name: "Under way" }), "WD-01", "Claimed by First");
  expect(await page.getByRole("list", { name: "Can start" }).innerText()).not.toContain("WD-01");
});
