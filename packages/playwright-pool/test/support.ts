import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { folder, type Project } from "@peaks/testkit";
import { onTestFinished } from "vitest";
import { stopServers } from "../src/pool.js";
import { listProcesses } from "../src/processes.js";

const HOME = "node_modules/@playwright/mcp";

/** A quick stand-in for the server. It answers with its arguments. */
export const STAND_IN = `
const port = Number(process.argv[process.argv.indexOf("--port") + 1]);
require("node:http").createServer((_, reply) => reply.end(JSON.stringify(process.argv)))
  .listen(port, "127.0.0.1", () => console.error("Listening on http://127.0.0.1:" + port));`;

/** A project whose servers are stopped when the test ends. */
export function pool(files = {}): Project {
  const project = folder(files);
  onTestFinished(async () => void (await stopServers(project, { all: true })));
  return project;
}

/** A project whose copy of `@playwright/mcp` is this script. */
export function withScript(script = STAND_IN): Project {
  return pool({
    [`${HOME}/package.json`]: '{"bin":{"playwright-mcp":"cli.js"}}',
    [`${HOME}/cli.js`]: script,
  });
}

export function withRealServer(): Project {
  const project = pool();
  mkdirSync(join(project.root, "node_modules/@playwright"), { recursive: true });
  symlinkSync(
    realpathSync(join(import.meta.dirname, "..", HOME)),
    join(project.root, HOME),
    "junction",
  );
  return project;
}

/** The processes whose arguments mention the project. */
export function processesOf({ root }: Project) {
  return listProcesses().filter(({ command }) => command.includes(root));
}

/** Holds a port until the test ends. */
export function occupy(port: number): Promise<void> {
  const server = createServer();
  onTestFinished(() => void server.close());
  return new Promise((done) => server.once("error", () => done()).listen(port, "127.0.0.1", done));
}
