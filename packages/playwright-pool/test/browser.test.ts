import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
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
      .end(`<title>cookies: ${headers.cookie ?? "none"}</title>`);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function connect(url: string) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => client.close());
  return async (name: string, input: Record<string, unknown>) => {
    const result = await client.callTool({ name, arguments: input });
    expect(result.isError, JSON.stringify(result)).toBeFalsy();
    return JSON.stringify(result.content);
  };
}

test.skipIf(skip)("two terminals browse apart, and stop without a trace", async () => {
  const home = folder({
    "config.json": JSON.stringify({ browser: { launchOptions: { args: QUIET } } }),
  });
  const project = withRealServer().withEnv({
    HOME: home.root,
    PLAYWRIGHT_MCP_CONFIG: join(home.root, "config.json"),
    PLAYWRIGHT_MCP_HEADLESS: "true",
  });
  const start = async (id: string) => (await startServer(project.window(id))).data;
  const [origin, a, b] = await Promise.all([site(), start("a"), start("b")]);
  expect(a.port).not.toBe(b.port);
  expect(a.userDataDir).not.toBe(b.userDataDir);

  const [inA, inB] = await Promise.all([connect(a.url), connect(b.url)]);
  await inA("browser_navigate", { url: `${origin}/login` });
  expect(await inA("browser_navigate", { url: origin })).toContain("cookies: user=ada");
  expect(await inB("browser_navigate", { url: origin })).toContain("cookies: none");
  await inA("browser_take_screenshot", { filename: "shot.png" });
  expect(processesOf(project).length).toBeGreaterThan(4);

  await stopServers(project.window("a"));
  expect(processesOf(project).filter(({ command }) => command.includes(a.userDataDir))).toEqual([]);
  expect(await inB("browser_navigate", { url: `${origin}/again` })).toContain("cookies: none");
  await stopServers(project.window("b"));
  expect(processesOf(project)).toEqual([]);
  expect(readdirSync(project.root)).toEqual([".peaks", "node_modules"]);
});
