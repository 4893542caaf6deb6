import { type Files, manifest, type Project } from "@peaks/testkit";
import { expect } from "vitest";
import { trustCodexHooks } from "./codex-trust.js";
import { homeOf, machine } from "./conversation.js";
import type { Driver } from "./drivers.js";
import type { Thread } from "./model.js";

export const testFile = (name: string, body: string): string =>
  `const assert = require("node:assert");\nconst cart = require("../src/cart.js");\nrequire("node:test")("${name}", async () => {\n  ${body};\n});\n`;

export const cart = "exports.total = (a, b) => a + b;\n";
export const feature = {
  "src/cart.js": `${cart}exports.half = (a) => a / 2;\n`,
  "test/half.test.js": testFile("halves a number", "assert.equal(cart.half(4), 2)"),
};

/** A small project with peaks installed for one host. */
export async function shopFor(
  { agent, home }: Driver,
  files: Files = {},
  isTrusted = true,
): Promise<Project> {
  const project = machine({
    ".gitignore": "runs\n",
    "package.json": manifest({ test: "node --test" }),
    "src/cart.js": cart,
    "test/cart.test.js": testFile("adds", "assert.equal(cart.total(1, 2), 3)"),
    ...files,
  });
  homeOf(project).write(home?.(project.root) ?? {});
  await project.ok("install", "--agent", agent, "--allow");
  if (agent === "codex" && isTrusted) await trustCodexHooks(project);
  return project;
}

/** Reads the skeleton that a step names and fills it in, with the host's own tools. */
export async function fill(
  chat: Thread,
  driver: Driver,
  project: Project,
  step: string,
  edit: (text: string) => string,
): Promise<void> {
  const [path = ""] =
    /\.peaks\/_runtime\/[\w/-]+\/(?:requests\/|code-review-)[\w-]+\.md/.exec(step) ?? [];
  expect(path, step).not.toBe("");
  const [whole, skeleton] = [`${project.root}/${path}`, project.read(path)];
  expect(await chat.call(driver.read(whole))).toContain(skeleton.split("\n")[0]);
  const result = await chat.call(driver.write(whole, edit(skeleton)));
  expect(project.read(path).trim(), result).toBe(edit(skeleton).trim());
}

export const prd = (skeleton: string): string =>
  skeleton
    .replace(/- A1: <.*/, "- A1: Half of 4 is 2.")
    .replace(/^- <.*/m, "- Totals can be halved.");
export const review = (): string => "Read src/cart.js.\n\nverdict: pass\n";

/** Starts a small request and takes it to the implement step. */
export async function begin(
  chat: Thread,
  driver: Driver,
  project: Project,
  id = "halve",
  mode = "full-auto",
): Promise<void> {
  await fill(
    chat,
    driver,
    project,
    await chat.call(driver.shell(`peaks start ${id} --small --mode ${mode}`)),
    prd,
  );
  const confirm = mode === "assisted" ? " --confirm" : "";
  expect(await chat.call(driver.shell(`peaks advance --rid ${id}${confirm}`))).toContain(
    `${id}: implement`,
  );
}
