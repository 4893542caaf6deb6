import { findChromium } from "@peaks/playwright-pool";
import {
  Agent,
  type Files,
  folder,
  keepRunning,
  manifest,
  type Project,
  repository,
} from "@peaks/testkit";
import axe from "axe-core";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { afterAll, test as anyTest, expect, onTestFinished } from "vitest";

const executablePath = findChromium(process.env);
const skip = !executablePath && process.env.CI !== "true";
if (skip)
  process.stderr.write(
    "\nSKIPPING THE BOARD'S BROWSER TESTS: install Chromium or Chrome to run them.\n\n",
  );

/** A test that needs Chromium. */
export const test = anyTest.skipIf(skip);

let browser: Browser | undefined;
afterAll(() => browser?.close());

/** Opens a project's board. The test fails on a script error or a request to anywhere else. */
export async function openBoard(project: Project, width = 1280) {
  const server = keepRunning(project, ["board", "--port", "0"]);
  const { url, port } = (await server.next()).data;
  browser ??= await chromium.launch({ executablePath });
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
  /** The row of a region's list that has this text. */
  const row = (name: string, hasText: string) =>
    region(name).getByRole("listitem").filter({ hasText });
  const restart = () => keepRunning(project, ["board", "--port", String(port)]).next();
  return { page, region, row, server, url, restart, sheet: page.getByRole("dialog").last() };
}

export const soon = <T>(read: () => T) => expect.poll(read, { timeout: 30_000 });

export async function shows(place: Locator, ...texts: string[]): Promise<void> {
  for (const text of texts)
    await soon(async () => (await place.allInnerTexts()).join()).toContain(text);
}

export const isGone = (place: Locator) => soon(() => place.count()).toBe(0);

/** The words inside a place that are drawn in green. */
export function greenWords(place: Locator): Promise<string[]> {
  return place.locator(".badge, small, h2").evaluateAll((elements) =>
    elements
      .filter((element) => {
        const [red, green, blue] = getComputedStyle(element).color.match(/\d+/g)!.map(Number);
        return green! > red! + 30 && green! > blue! + 30;
      })
      .map((element) => element.textContent ?? ""),
  );
}

/** Runs the commands in a place from the project's root, as a person who copied them would. */
export async function runCommands(project: Project, place: Locator): Promise<void> {
  const lines = await place.locator(".command code").allInnerTexts();
  expect(lines).not.toEqual([]);
  for (const line of lines) {
    const { status, stdout, stderr } = await project.shell(line);
    expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
  }
}

/** Holds the page to axe-core's rules, in light and in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect(found, colorScheme).toEqual([]);
  }
}

/** Installs Claude Code's hooks in a project, and gives what fires one as that host does. */
export async function installHooks(project: Project) {
  await project.withEnv({ HOME: folder().root }).ok("install", "--agent", "claude");
  const { hooks } = JSON.parse(project.read(".claude/settings.json"));
  project.commit();
  return async (place: Project, event: string, more: object = {}): Promise<void> => {
    const payload = {
      session_id: place.env.CLAUDE_CODE_SESSION_ID,
      cwd: place.root,
      hook_event_name: event,
      ...more,
    };
    const words = hooks[event][0].hooks[0].command.split(" ").slice(1);
    expect(await place.cli(words, JSON.stringify(payload))).toMatchObject({
      status: 0,
      stderr: "",
    });
  };
}

/** A project as the shell of one of Claude Code's windows sees it. */
export const inWindow = (project: Project, id: string) =>
  project.withEnv({ CLAUDE_CODE_SESSION_ID: id });

/** A new worktree, with a branch of its name. */
export function worktree(project: Project, name: string): Project {
  project
    .write({ ".worktrees/.gitignore": "*\n" })
    .git("worktree", "add", "--quiet", `.worktrees/${name}`);
  return project.at(`.worktrees/${name}`);
}

export async function begin(project: Project, title: string, mode = "full-auto"): Promise<Agent> {
  return new Agent(project, await project.ok("start", title, "--mode", mode));
}

export const testFile = (tests: Record<string, string>): string =>
  [
    'const { test } = require("node:test");',
    'const assert = require("node:assert");',
    'const cart = require("../src/cart.js");',
    ...Object.entries(tests).map(([name, body]) => `test("${name}", () => {\n  ${body};\n});`),
    "",
  ].join("\n");

export const cart = "exports.total = (a, b) => a + b;\n";

export const discount: Files = {
  "src/cart.js": `${cart}exports.discount = (a, b) => a - (a * b) / 100;\n`,
  "test/discount.test.js": testFile({
    "takes ten percent off": "assert.equal(cart.discount(1000, 10), 900)",
  }),
};

/** An agent at the implement step, in a project whose runner reports each test. A3 is manual. */
export async function withRealTests(files: Files = {}): Promise<Agent> {
  const project = repository({
    ".gitignore": "toggle\n",
    "package.json": manifest({ test: "node --test" }),
    "src/cart.js": cart,
    "test/cart.test.js": testFile({ adds: "assert.equal(cart.total(1, 2), 3)" }),
    ...files,
  });
  const agent = (await Agent.start(project)).work();
  project.edit(
    agent.path("prd"),
    /- A2: .*/,
    "- A2: `total` still **adds**. <!-- observable -->\n- A3: It looks right (manual).",
  );
  await agent.follow(await agent.advance());
  await agent
    .work({ "test-cases": "- A1: `takes ten percent off`\n- A2: `adds`\n- A3: by eye\n" })
    .advance();
  return agent;
}

/** Takes such an agent from the review to its handoff. */
export async function close(agent: Agent): Promise<void> {
  await agent.until("qa");
  await agent
    .work({ "test-report": "- A1: pass\n- A2: pass\n- A3: pass\n\nverdict: pass\n" })
    .advance();
  expect(agent.step.id).toBe("done");
}
