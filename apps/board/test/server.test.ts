import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { type RequestOptions, request } from "node:http";
import { join } from "node:path";
import { folder, repository } from "@peaks/testkit";
import { expect, onTestFinished, test } from "vitest";
import { startBoard } from "../src/server.js";

async function serve() {
  const project = repository({
    "private.md": "secret",
    ".peaks/PROJECT.md": "# Timeline",
    ".peaks/config.json": "{}",
    ".peaks/_runtime/playwright-userdata/t/000003.log": "secret",
  });
  symlinkSync(join(project.root, "private.md"), join(project.root, ".peaks/link.md"));
  const assets = folder({ "index.html": "the page" }).root;
  const board = await startBoard(project, { assets, port: 0 });
  onTestFinished(() => board.close());
  const ask = async (path: string, options: RequestOptions = {}) => {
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
