import { once } from "node:events";
import { chmodSync, statSync, symlinkSync } from "node:fs";
import { type RequestOptions, request } from "node:http";
import { join } from "node:path";
import { agentAt, folder, type Project, repository } from "@peaks/testkit";
import { expect, onTestFinished, test } from "vitest";
import { startBoard } from "../src/server.js";

function withDocuments(): Project {
  const project = repository({
    "private.md": "secret",
    ".peaks/PROJECT.md": "# Timeline",
    ".peaks/config.json": "{}",
    ".peaks/_runtime/playwright-userdata/t/000003.log": "secret",
  });
  symlinkSync(join(project.root, "private.md"), join(project.root, ".peaks/link.md"));
  return project;
}

async function serve(project = withDocuments()) {
  const assets = folder({ "index.html": "the page" }).root;
  const board = await startBoard(project, { assets, port: 0 });
  onTestFinished(() => board.close());
  const ask = async (page: string, options: RequestOptions = {}) => {
    const path = `${new URL(board.url).pathname}${page.slice(1)}`;
    const asked = request({ host: "127.0.0.1", port: board.port, path, ...options }).end();
    const [response] = await once(asked, "response");
    return { status: response.statusCode, body: (await response.toArray()).join("") };
  };
  return { project, assets, board, ask };
}

test("it answers only to its own address, and only to reads", async () => {
  const { ask, board } = await serve();
  expect(await ask("/")).toEqual({ status: 200, body: "the page" });
  expect((await ask("/", { headers: { host: `localhost:${board.port}` } })).status).toBe(200);
  for (const host of [
    `other.test:${board.port}`,
    `localhost.other.test:${board.port}`,
    "127.0.0.1",
  ]) {
    for (const path of ["/", "/api/overview", "/events"])
      expect((await ask(path, { headers: { host } })).status).toBe(403);
  }
  expect((await ask("/api/overview", { method: "POST" })).status).toBe(405);
});

test("secrets in a document that somebody typed are not served", async () => {
  const { ask, project } = await serve();
  project.write({ ".peaks/PROJECT.md": "Sign in with **Password:** hunter2!x as admin." });
  expect(JSON.parse((await ask("/api/document?path=.peaks/PROJECT.md")).body).text).toBe(
    "Sign in with **Password:** [REDACTED] as admin.",
  );
});

test("it serves the workflow's documents and no other file", async () => {
  const { ask, project } = await serve();
  const document = (path: string) => ask(`/api/document?${new URLSearchParams({ path })}`);
  expect(JSON.parse((await document(".peaks/PROJECT.md")).body).text).toBe("# Timeline");
  expect((await document(".peaks/none.md")).status).toBe(404);
  for (const path of [
    "private.md",
    ".peaks/../private.md",
    join(project.root, "private.md"),
    join(folder({ ".peaks/a.md": "secret" }).root, ".peaks/a.md"),
    ".peaks/link.md",
    ".peaks/config.json",
    ".peaks/_runtime/playwright-userdata/t/000003.log",
  ])
    expect((await document(path)).status, path).toBe(403);
  for (const path of ["/private.md", "/../private.md", "//private.md", "/api/constructor"])
    expect((await ask(path)).status, path).toBe(404);
  for (const path of [
    "/api/document",
    "/api/document?path=.peaks/a%00.md",
    "/api/request?requestId=../x&sessionId=s",
  ])
    expect((await ask(path)).status, path).toBe(400);
});

test("a port that is taken or impossible is named", async () => {
  const { project, assets, board } = await serve();
  await expect(startBoard(project, { assets, port: board.port })).rejects.toMatchObject({
    code: "PORT_IN_USE",
  });
  await expect(startBoard(project, { assets, port: 70_000 })).rejects.toMatchObject({
    code: "USAGE",
  });
});

const SECRET = ".peaks/_runtime/board-secret";
const secretOf = ({ url }: { url: string }) => new URL(url).pathname.slice(1, -1);

test("nothing is served without the secret", async () => {
  const { ask, board } = await serve();
  const secret = secretOf(board);
  const other = secret.replace(/./, (digit) => (digit === "0" ? "1" : "0"));
  for (const start of ["", `/${other}`, `/${secret.slice(1)}`, `/${secret}0`]) {
    for (const page of ["/", "/main.js", "/events", "/api/overview", `/?${secret}`]) {
      const { status, body } = await ask("", { path: start + page });
      expect([status, JSON.parse(body).code], start + page).toEqual([403, "SECRET_REQUIRED"]);
    }
  }
  expect((await fetch(board.url.slice(0, -1))).url).toBe(board.url);
  expect((await ask(`/api/document?path=${SECRET}`)).status).toBe(403);
});

test("the secret is all that it writes, is its owner's alone, and survives a restart", async () => {
  const project = repository();
  const before = project.snapshot();
  const [first, second] = await Promise.all([serve(project), serve(project)]);
  await first.ask("/api/overview");
  expect(secretOf(second.board)).toBe(secretOf(first.board));
  expect(secretOf((await serve(project)).board)).toBe(secretOf(first.board));
  expect(secretOf((await serve()).board)).not.toBe(secretOf(first.board));
  const written = Object.entries(project.snapshot()).filter(
    ([path, text]) => text && text !== before[path],
  );
  expect(written.map(([path]) => path).sort()).toEqual([".peaks/_runtime/.gitignore", SECRET]);
  expect(statSync(join(project.root, SECRET)).mode & 0o777).toBe(0o600);
});

test.each([
  ["that others could read", "a".repeat(32), 0o644],
  ["that is cut short", "a", 0o600],
])("a secret %s is replaced", async (_, stored, mode) => {
  const project = repository({ [SECRET]: stored });
  chmodSync(join(project.root, SECRET), mode);
  const secret = secretOf((await serve(project)).board);
  expect(secret).not.toBe(stored);
  expect(project.read(SECRET)).toBe(`${secret}\n`);
  expect(statSync(join(project.root, SECRET)).mode & 0o777).toBe(0o600);
});

test("where the secret cannot be kept, the board still has one, and says so", async () => {
  const { board, ask } = await serve(folder({ ".peaks/_runtime": "a file" }));
  expect(board.warnings).toEqual([expect.stringContaining("will differ after a restart")]);
  expect([(await ask("/")).status, (await ask("", { path: "/" })).status]).toEqual([200, 403]);
});

test("a diff is served only for a request's own files, and holds no secret", async () => {
  const agent = await agentAt("implement");
  const { project, rid: requestId } = agent.code('const password = "hunter2!x";');
  const key = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "BKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"];
  project.write({
    "src/key.js": `-----BEGIN PRIVATE KEY-----\n${key.join("\n")}\n-----END PRIVATE KEY-----\n`,
    ".env": "COLOUR=blue\n",
    "logo.png": new Uint8Array([137, 0, 1]),
    runs: "ignored",
  });
  const outside = folder({ "diary.md": "Dear diary" });
  symlinkSync(join(outside.root, "diary.md"), join(project.root, "src/link.js"));
  const { ask } = await serve(project);
  const { sessionId } = await project.ok("session", "info");
  const diff = (path: string) =>
    ask(`/api/diff?${new URLSearchParams({ requestId, sessionId, path })}`);
  expect(JSON.parse((await diff("src/cart.js")).body).hunks).toEqual([
    { oldStart: 1, newStart: 1, text: ' export const total = 1;\n+const password = "[REDACTED]";' },
  ]);
  for (const [path, shown, hidden] of [
    ["src/key.js", "[REDACTED]", key[1]],
    [".env", "holds secrets", "blue"],
    ["logo.png", "binary", "oldStart"],
    ["src/link.js", "diary.md", "Dear diary"],
  ] as const) {
    const { body } = await diff(path);
    expect(body).toContain(shown);
    expect(body).not.toContain(hidden);
  }
  for (const path of [
    "README.md",
    "runs",
    "src/../README.md",
    SECRET,
    join(outside.root, "diary.md"),
  ])
    expect((await diff(path)).status, path).toBe(403);
});
