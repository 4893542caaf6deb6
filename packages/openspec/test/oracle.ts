import { join } from "node:path";
import { folder, type Project, run } from "@peaks/testkit";

const bin = join(import.meta.dirname, "../node_modules/@fission-ai/openspec/bin/openspec.js");

/** Runs OpenSpec's own CLI in a project, with telemetry off and a home of its own. */
export async function openspec(project: Project, ...args: string[]): Promise<any> {
  const env = { ...project.env, HOME: folder().root, OPENSPEC_TELEMETRY: "0", TZ: process.env.TZ };
  const { stdout } = await run(process.execPath, [bin, ...args, "--json"], {
    cwd: project.root,
    env,
  });
  return JSON.parse(stdout);
}

/** OpenSpec's verdict on every change, by id. */
export async function verdicts(
  project: Project,
  strict: boolean,
): Promise<Record<string, boolean>> {
  const { items } = await openspec(
    project,
    "validate",
    "--changes",
    ...(strict ? ["--strict"] : []),
  );
  return Object.fromEntries(items.map((item: any) => [item.id, item.valid]));
}
