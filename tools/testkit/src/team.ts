import assert from "node:assert/strict";
import { Agent } from "./agent.js";
import type { Envelope, Files, Project } from "./project.js";
import { folder, repository } from "./temporary.js";

/** A real Node library with one test. */
export function library(files: Files = {}): Project {
  return repository({
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "src/price.js": "export const price = () => 5;\n",
    "test/price.test.js": `import assert from "node:assert";
import { test } from "node:test";
import { price } from "../src/price.js";

test("has a price", () => assert.ok(price()));
`,
    ...files,
  });
}

/** A bare remote with this project's commits, and clones of it that belong to these people. */
export function team<const Names extends string[]>(
  project: Project,
  ...names: Names
): { remote: Project; clones: { [Key in keyof Names]: Project } } {
  const remote = folder();
  remote.git("clone", "--quiet", "--bare", project.root, ".");
  const clones = names.map((name) => {
    const clone = folder();
    clone.git("clone", "--quiet", "--config", `user.name=${name}`, remote.root, ".");
    return clone;
  });
  return { remote, clones: clones as { [Key in keyof Names]: Project } };
}

/** The statuses of the WDs of the group `g`. */
export async function statuses(app: Project): Promise<string> {
  const { wds } = await app.ok("work", "status", "g");
  return wds.map(({ status }: { status: string }) => status).join(" ");
}

/** An agent on the request of one of those, which writes a source file of its own. */
export async function agentFor(project: Project, id: string): Promise<Agent> {
  const agent = new Agent(project, await project.ok("next", "--rid", `g--${id.toLowerCase()}`));
  agent.source = `src/${id}.js`;
  return agent;
}

/** Takes a READY WD through its plan, whose scope is `file`. */
export async function planWd(app: Project, id: string, file = `src/${id}.js`): Promise<Agent> {
  await app.ok("work", "plan", "g", id, "--mode", "full-auto");
  const agent = await agentFor(app, id);
  await agent.advance();
  const planned = await agent.work({ plan: `Add it.\n\n## Scope\n\n- ${file}\n` }).advance();
  assert(planned.ok, JSON.stringify(planned));
  return agent;
}

/** Writes these files for a WD that has been started in this checkout, or some code of its own, and closes it. */
export async function passWd(checkout: Project, id: string, files?: Files): Promise<Envelope> {
  const agent = await agentFor(checkout, id);
  await agent.until("implement");
  if (files) checkout.write(files);
  else agent.code();
  const implemented = await agent.advance();
  assert(implemented.ok, JSON.stringify(implemented));
  await agent.until("qa");
  const closed = await agent.work().advance();
  assert.equal(closed.data.step?.outcome, "passed", JSON.stringify(closed));
  return closed;
}
