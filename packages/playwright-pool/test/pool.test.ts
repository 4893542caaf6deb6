import { spawn } from "node:child_process";
import { chmodSync, cpSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { folder, type Project, run } from "@peaks/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { deadRecords, listServers, stopServers } from "../src/pool.js";
import { serverEnvironment } from "../src/settings.js";
import { startServer } from "../src/start.js";
import { occupy, pool, processesOf, STAND_IN, withScript } from "./support.js";

const RECORD = ".peaks/_runtime/playwright-sessions/a.json";

const start = async (project: Project, options = {}) =>
  (await startServer(project, { terminal: "a", ...options })).data;
const argumentsOf = async (url: string) =>
  ((await (await fetch(url)).json()) as string[]).join(" ");
const runtimeFiles = (project: Project) =>
  Object.keys(project.at(".peaks/_runtime").snapshot()).filter((path) => path.includes("/"));

test("a start is recorded, on loopback, with a private profile", async () => {
  const project = withScript();
  const { url, mcpServers, reused, ...record } = await start(project);
  expect(JSON.parse(project.read(RECORD))).toEqual({ version: 1, ...record });
  expect(record.userDataDir).toBe(".peaks/_runtime/playwright-userdata/a");
  expect(statSync(join(project.root, record.userDataDir)).mode & 0o777).toBe(0o700);
  expect(mcpServers).toEqual({ playwright: { type: "http", url } });
  expect(await argumentsOf(url)).toContain("--host 127.0.0.1");
  expect(listServers(project).data.sessions).toEqual([{ ...record, url }]);
});

test("a second start is a CONFLICT, unless it reuses or names another port", async () => {
  const project = withScript();
  const first = await start(project);
  const conflict = { code: "CONFLICT", message: expect.stringContaining(`${first.port}`) };
  await expect(start(project)).rejects.toMatchObject(conflict);
  await expect(start(project, { port: first.port })).rejects.toMatchObject(conflict);
  expect(await start(project, { reuse: true })).toEqual({ ...first, reused: true });

  const second = await start(project, { port: 8960 });
  expect(second).toMatchObject({ terminalId: "a-8960", userDataDir: `${first.userDataDir}-8960` });
  await expect(start(project, { port: 8960 })).rejects.toMatchObject({ code: "CONFLICT" });
  await expect(start(project, { terminal: "b", userDataDir: first.userDataDir })).rejects.toThrow(
    "profile",
  );
});

test("starts at the same moment, from several projects, never share a port", async () => {
  const projects = [withScript(), withScript(), withScript()];
  const starts = projects.flatMap((project) =>
    ["a", "b"].map((terminal) => start(project, { terminal })),
  );
  const servers = await Promise.all(starts);
  expect(new Set(servers.map(({ port }) => port)).size).toBe(6);
  for (const { url, userDataDir } of servers) expect(await argumentsOf(url)).toContain(userDataDir);
});

test("one terminal's simultaneous starts give one server", async () => {
  const project = withScript();
  await Promise.all([1, 2, 3].map(() => start(project, { reuse: true })));
  expect(processesOf(project)).toHaveLength(1);
});

test("with every port taken it is PORT_EXHAUSTED", async () => {
  await Promise.all([8948, 8949].map(occupy));
  await expect(start(withScript(), { port: 8948 })).rejects.toMatchObject({
    code: "PORT_EXHAUSTED",
  });
});

test("a record whose process died blocks nothing", async () => {
  const project = withScript();
  process.kill((await start(project)).pid, "SIGKILL");
  await vi.waitFor(() => expect(listServers(project).data.sessions).toEqual([]), 10_000);
  expect(deadRecords(project)).toEqual([
    { terminalId: "a", path: RECORD, command: "peaks playwright stop --terminal a" },
  ]);
  expect((await start(project)).reused).toBe(false);
  expect(deadRecords(project)).toEqual([]);
});

test("a pid that belongs to another process is left alive", async () => {
  const project = withScript();
  const { pid } = await start(project);
  const record = project.read(RECORD);
  await stopServers(project, { terminal: "a" });
  const other = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
  onTestFinished(() => void other.kill());
  project.write({ [RECORD]: record.replace(`"pid": ${pid}`, `"pid": ${other.pid}`) });
  expect((await stopServers(project, { terminal: "a" })).data).toEqual({
    stopped: [],
    cleared: ["a"],
  });
  expect([other.exitCode, other.signalCode, project.has(RECORD)]).toEqual([null, null, false]);
});

test("a moved project still has its server, and a copy of it has none", async () => {
  const [project, copy, moved] = [withScript(), folder(), pool()];
  await start(project);
  cpSync(join(project.root, ".peaks"), join(copy.root, ".peaks"), { recursive: true });
  expect((await stopServers(copy, { all: true })).data.stopped).toEqual([]);
  renameSync(join(project.root, ".peaks"), join(moved.root, ".peaks"));
  expect((await stopServers(moved, { all: true })).data.stopped).toEqual(["a"]);
});

test.runIf(process.platform === "linux" && process.getuid?.() === 0)(
  "another user of the machine cannot connect",
  async () => {
    const { url } = await start(withScript());
    const statusFor = async (user: number) => {
      const script = `process.setuid(${user}); fetch("${url}").then((reply) => reply.text())`;
      return (await run(process.execPath, ["-e", script], { cwd: "/" })).status;
    };
    expect([await statusFor(0), await statusFor(65534)]).toEqual([0, 1]);
  },
);

test("Chromium's sandbox is on, unless the user turns it off", () => {
  const project = folder({
    "off.json": '{"browser": {"launchOptions": {"chromiumSandbox": false}}}',
  });
  const sandbox = (env: object) => serverEnvironment(project.withEnv(env)).PLAYWRIGHT_MCP_SANDBOX;
  expect(
    [{}, { PLAYWRIGHT_MCP_SANDBOX: "false" }, { PLAYWRIGHT_MCP_CONFIG: "off.json" }].map(sandbox),
  ).toEqual(["true", "false", "false"]);
});

test("a server that dies at start is quoted, and leaves nothing", async () => {
  const project = withScript('console.error("no such flag"); process.exit(3);');
  await expect(start(project)).rejects.toMatchObject({
    code: "PLAYWRIGHT_START_FAILED",
    message: expect.stringMatching(/status 3.*no such flag/s),
  });
  expect(runtimeFiles(project)).toEqual([]);
});

test("stop ends a server and a browser that both ignore the request", async () => {
  const project = withScript(`${STAND_IN}
    process.on("SIGTERM", () => {});
    require("node:child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)", __dirname], { detached: true });`);
  await start(project);
  expect(processesOf(project)).toHaveLength(2);
  await stopServers(project, { terminal: "a" });
  expect(processesOf(project)).toEqual([]);
});

test("a damaged record is named and kept", async () => {
  const project = withScript().write({ [RECORD]: '{"pid": -1}' });
  await expect(start(project)).rejects.toMatchObject({ code: "DAMAGED_FILE" });
  expect((await stopServers(project, { all: true })).warnings).toEqual([
    expect.stringContaining(RECORD),
  ]);
  expect(project.has(RECORD)).toBe(true);
});

test("without a copy of its own, a project gets the pinned server through npx", async () => {
  const project = pool({
    "bin/npx": `#!/bin/sh\n"${process.execPath}" "\${0%/*}/server.cjs" "$@"\nexit $?`,
    "bin/server.cjs": STAND_IN,
  });
  chmodSync(join(project.root, "bin/npx"), 0o755);
  await expect(start(project.withEnv({ PATH: "" }))).rejects.toMatchObject({
    code: "NPX_NOT_FOUND",
  });

  const { data } = await startServer(project.withEnv({ PATH: join(project.root, "bin") }));
  const { devDependencies } = (await import("../package.json", { with: { type: "json" } })).default;
  expect(await argumentsOf(data.url)).toContain(
    `--yes @playwright/mcp@${devDependencies["@playwright/mcp"]} `,
  );
  expect(processesOf(project).find(({ pid }) => pid === data.pid)?.command).toContain("server.cjs");
  await stopServers(project);
  await vi.waitFor(() => expect(processesOf(project)).toEqual([]), 10_000);
});

test("a browser that may be missing is explained, and a wrong path is refused", async () => {
  const project = withScript();
  await expect(start(project, { executablePath: "nowhere" })).rejects.toMatchObject({
    code: "BROWSER_NOT_FOUND",
  });
  const { warnings } = await startServer(project, { browser: "firefox" });
  expect(warnings).toEqual([expect.stringContaining("install-browser firefox")]);
});
