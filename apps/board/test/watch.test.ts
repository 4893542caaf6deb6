import { setTimeout as sleep } from "node:timers/promises";
import { relativePath } from "@peaks/runtime-fs";
import { folder, type Project, repository } from "@peaks/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { watchProject } from "../src/overview/watch.js";

const patiently = { timeout: 20_000 };

async function watching(project: Project) {
  const told = vi.fn();
  const watcher = watchProject(project, told);
  onTestFinished(() => watcher.close());
  const settle = async (): Promise<void> => {
    await expect.poll(() => told.mock.calls.length, patiently).toBeGreaterThan(0);
    while (told.mock.calls.length > 0) await sleep(600, told.mockClear());
  };
  await settle();
  const folders = () => watcher.folders().map((path) => relativePath(project.root, path));
  return { told, settle, folders };
}

test("dependencies and ignored folders are not watched, even those that appear later", async () => {
  const project = repository({
    ".gitignore": "dist/\nbuild/\n*.log\n.peaks/\n",
    "src/a.js": "",
    "dist/deep/a.js": "",
    "web/node_modules/x/a.js": "",
    ".peaks/_runtime/cache/a.json": "",
    ".peaks/_runtime/s1/session.json": "{}",
  });
  const { told, settle, folders } = await watching(project);
  project.write({ "build/deep/a.js": "", "lib/a.js": "" });
  await settle();
  expect(folders()).toEqual(expect.arrayContaining(["src", "lib", ".peaks/_runtime/s1"]));
  expect(folders().filter((path) => /dist|build|node_modules|cache|objects/.test(path))).toEqual(
    [],
  );

  project.write({ "dist/deep/a.js": "1", "build/b.js": "", "dev.log": "1" });
  await sleep(600);
  expect(told).not.toHaveBeenCalled();
});

test("edits, commits and work in a new worktree are all told of", async () => {
  const project = repository({ "src/a.js": "" });
  const { settle, folders } = await watching(project);
  project.write({ "src/a.js": "1" });
  await settle();
  project.commit();
  await settle();
  const side = folder().at("side");
  project.git("worktree", "add", "--quiet", side.root);
  await settle();
  expect(folders()).toContain(relativePath(project.root, side.at("src").root));
  side.write({ "src/a.js": "2" });
  await settle();
  side.remove(".");
  await settle();
  await project.ok("worktree", "recover", side.root);
  await settle();
});

test("until there is a repository, only the workflow folders are watched", async () => {
  const project = folder({ "src/a.js": "" });
  const { settle, folders } = await watching(project);
  project.write({ ".work/g/work.md": "" });
  await settle();
  expect(folders()).toContain(".work/g");
  expect(folders()).not.toContain("src");
  project.git("init", "--quiet");
  await settle();
  expect(folders()).toContain("src");
});

test("old and new sessions are watched to their depth, but the count of tool calls is not", async () => {
  const document = (session: string) => `.peaks/_runtime/${session}/rd/requests/a.md`;
  const log = ".peaks/_runtime/tool-calls/a.log";
  const project = repository({ [document("s1")]: "", [document("s2")]: "", [log]: "" });
  const { told, settle } = await watching(project);
  for (const [round, session] of ["s1", "s3", "s3"].entries()) {
    project.write({ [document(session)]: `${round}` });
    await settle();
  }
  project.write({ [log]: "1" });
  await sleep(600);
  expect(told).not.toHaveBeenCalled();
});
