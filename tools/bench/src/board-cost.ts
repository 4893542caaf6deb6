import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { findChromium } from "@peaks/playwright-pool";
import { type Project, peaksBin, Random } from "@peaks/testkit/drive";
import type { Browser, Page } from "playwright-core";
import { definitions, times, unit } from "./generate.js";
import type { Cell } from "./report.js";
import { atReview } from "./scenes.js";
import type { Scene, Stage } from "./stage.js";

export const boardHead =
  "| The board in Chromium, large project | Median | Budget |\n|---|--:|--:|";

const [RUNS, DIFF_LINES] = [5, 5000];

/** Many finished sessions, one large group, and an open request with a long new file. */
const busy: Scene = {
  after: atReview,
  play: (project, scale) =>
    project.write({
      ...definitions(unit.definitions * scale, new Random("board")),
      "src/prices.js": times(DIFF_LINES, (n) => `export const price${n} = ${n};\n`).join(""),
    }),
};

const rows: [name: string, budget?: number][] = [
  [
    "From opening the address to cards and the group's list, on a server that has just started",
    1000,
  ],
  ["The same after a reload", 1000],
  ["From a click on a card to its proof"],
  ["From that click to the last line of a 5,000-line diff"],
  ["The longest that the page does not answer meanwhile", 200],
  ["From a click on Draw all to the whole group's graph"],
];

const WATCH_TASKS = `globalThis.longest = 0;
new PerformanceObserver((tasks) => {
  for (const { duration } of tasks.getEntries()) longest = Math.max(longest, duration);
}).observe({ type: "longtask" });`;

/** The milliseconds from the start of an act until each of these selectors matches in turn. */
async function until(page: Page, act: () => Promise<unknown>, ...selectors: string[]) {
  const started = performance.now();
  await act();
  const spent: number[] = [];
  for (const selector of selectors) {
    // Unlike a locator, this is asked on every frame.
    const found = (css: string): boolean =>
      !!Reflect.get(globalThis, "document").querySelector(css);
    await page.waitForFunction(found, selector, { timeout: 120_000 });
    spent.push(performance.now() - started);
  }
  return spent;
}

async function visit(browser: Browser, { root: cwd, env }: Project): Promise<number[]> {
  const page = await browser.newPage();
  const server = spawn(process.execPath, [peaksBin, "board", "--port", "0", "--json"], {
    cwd,
    env,
  });
  try {
    const { url } = JSON.parse(String(await once(server.stdout, "data"))).data;
    const usable = "main:has(.card) .wds a";
    const first = await until(page, () => page.goto(url, { waitUntil: "commit" }), usable);
    // As a person's does, the next visit comes after the server has begun to watch the project.
    await page.waitForTimeout(8000);
    const again = await until(page, () => page.reload({ waitUntil: "commit" }), usable);
    await page.evaluate(WATCH_TASKS);
    const card = page.locator('.card[href*="requestId=cart"]');
    const request = await until(
      page,
      () => card.click(),
      ".conclusion",
      `[data-new="${DIFF_LINES}"]`,
    );
    await page.locator(`[data-new="${DIFF_LINES}"]`).scrollIntoViewIfNeeded();
    const longest = Number(await page.evaluate("longest"));
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Graph" }).click();
    await page.locator(".graph path").first().waitFor({ state: "attached" });
    const graph = await until(
      page,
      () => page.getByRole("button", { name: "Draw all" }).click(),
      ".graph path",
    );
    return [...first, ...again, ...request, longest, ...graph];
  } finally {
    server.kill();
    await page.close();
  }
}

/** How soon the board can be used. A task under 50 ms counts as none. */
export async function boardRows(large: Stage): Promise<Cell[][]> {
  const executablePath = findChromium(process.env);
  if (!executablePath) return [[{ text: "Left out, as Chromium is not installed" }]];
  const project = await large.enter(busy);
  // Playwright cannot be bundled.
  const { chromium }: typeof import("playwright-core") = createRequire(import.meta.url)(
    "playwright-core",
  );
  const browser = await chromium.launch({ executablePath });
  const visits: number[][] = [];
  try {
    while (visits.length < RUNS) visits.push(await visit(browser, project));
  } finally {
    await browser.close();
  }
  return rows.map(([name, budget], at) => {
    const median = visits.map((each) => each[at] ?? 0).sort((a, b) => a - b)[RUNS >> 1] ?? 0;
    return [
      { text: name },
      { text: `${Math.round(median)} ms`, missed: !!budget && median > budget },
      { text: budget ? `${budget} ms` : "" },
    ];
  });
}
