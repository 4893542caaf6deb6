import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { folder } from "@peaks/testkit";
import { expect, onTestFinished, test } from "vitest";
import { stopServers } from "../src/pool.js";
import { findChromium } from "../src/programs.js";
import { startServer } from "../src/start.js";
import { processesOf, withRealServer } from "./support.js";

const skip = !findChromium(process.env) && process.env.CI !== "true";
if (skip)
  process.stderr.write("\nSKIPPING THE BROWSER TEST: install Chromium or Chrome to run it.\n\n");

const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
];

/** Serves a page that shows the cookies it was sent. `/login` sets one. */
async function site(): Promise<string> {
  const server = createServer(({ url, headers }, reply) => {
    if (url === "/login") reply.setHeader("set-cookie", "user=ada");
    reply
      .setHeader("content-type", "text/html")
      .end(`<title>cookies: ${headers.cookie ?? "none"}</title><input type="file">`);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** `root` is the workspace that the client announces, as Claude Code does. */
async function connect(url: string, root?: string) {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: root ? { roots: {} } : {} },
  );
  if (root)
    client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => client.close());
  return async (name: string, input: Record<string, unknown>) => {
    const result = await client.callTool({ name, arguments: input });
    if (result.isError) throw new Error(JSON.stringify(result.content));
    return JSON.stringify(result.content);
  };
}

function quietProject(browser = {}) {
  const home = folder({
    "config.json": JSON.stringify({ browser: { ...browser, launchOptions: { args: QUIET } } }),
  });
  return withRealServer().withEnv({
    HOME: home.root,
    PLAYWRIGHT_MCP_CONFIG: join(home.root, "config.json"),
    PLAYWRIGHT_MCP_HEADLESS: "true",
  });
}

test.skipIf(skip)("two terminals browse apart, and stop without a trace", async () => {
  const project = quietProject();
  const start = async (id: string) => (await startServer(project.window(id))).data;
  const [origin, a, b] = await Promise.all([site(), start("a"), start("b")]);
  expect(a.port).not.toBe(b.port);
  expect(a.userDataDir).not.toBe(b.userDataDir);

  const [inA, inB] = await Promise.all([connect(a.url), connect(b.url)]);
  await inA("browser_navigate", { url: `${origin}/login` });
  expect(await inA("browser_navigate", { url: origin })).toContain("cookies: user=ada");
  expect(await inB("browser_navigate", { url: origin })).toContain("cookies: none");
  expect(processesOf(project).length).toBeGreaterThan(4);

  await stopServers(project.window("a"));
  expect(processesOf(project).filter(({ command }) => command.includes(a.userDataDir))).toEqual([]);
  expect(await inB("browser_navigate", { url: `${origin}/again` })).toContain("cookies: none");
  await stopServers(project.window("b"));
  expect(processesOf(project)).toEqual([]);
  expect(readdirSync(project.root)).toEqual([".peaks", "node_modules"]);
});

test.skipIf(skip).each([
  ["announces its workspace", true, { PLAYWRIGHT_MCP_ISOLATED: "true" }, {}],
  ["announces none", false, {}, { isolated: true }],
])("files stay in their places for a client that %s", async (_, hasRoots, env, browser) => {
  const project = quietProject(browser).withEnv(env).write({ "docs/a.txt": "upload me" });
  const [origin, { data }] = await Promise.all([site(), startServer(project, { terminal: "a" })]);
  const call = await connect(data.url, hasRoots ? project.root : undefined);
  await call("browser_navigate", { url: origin });
  await call("browser_take_screenshot", { filename: "图 1.png" });
  await call("browser_take_screenshot", { filename: "docs/shot.png" });
  expect(readdirSync(project.root)).toEqual([".peaks", "docs", "node_modules"]);
  expect(project.has(".peaks/_runtime/playwright-output/a/图 1.png")).toBe(true);
  expect(project.has("docs/shot.png")).toBe(true);
  expect([data.isolated, project.has(data.userDataDir)]).toEqual([true, false]);

  await call("browser_click", { target: "input" });
  const outside = join(folder({ "b.txt": "private" }).root, "b.txt");
  await expect(call("browser_file_upload", { paths: [outside] })).rejects.toThrow("denied");
  await call("browser_file_upload", { paths: [join(project.root, "docs/a.txt")] });
  const read = { function: "() => document.querySelector('input').files[0].text()" };
  expect(await call("browser_evaluate", read)).toContain("upload me");
});
