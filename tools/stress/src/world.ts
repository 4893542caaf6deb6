import { evidenceFor, evidencePath } from "@peaks/gates/documents";
import { Agent, evidenceText, type Project, workGroup } from "@peaks/testkit/drive";

/** What the operations fight over. */
export interface World {
  /** The project as each agent window sees it. Several processes share each. */
  windows: Project[];
  /** Features whose every document is written, so that `advance` alone can close them. */
  features: string[];
  /** The development document of the request `shared`. */
  sharedDocument: string;
  /** Drafts in the work group `shop`. The group `ship` has WDs with the same ids to land. */
  drafts: string[];
}

/** The group `ship`, whose WDs have passed in worktrees. They land on `side`, which moves no code under the features' checks. */
async function prepareLandings(project: Project, ids: string[]): Promise<void> {
  project.git("branch", "side");
  project.write(workGroup("ship", Object.fromEntries(ids.map((id) => [id, "SPECIFIED"]))));
  for (const id of ids) {
    project.edit(`.work/ship/${id}.md`, "domains:", "type: docs\ndomains:");
    const { worktree, requestId } = await project.ok(
      "work",
      "start",
      "ship",
      id,
      "--worktree",
      "--mode",
      "full-auto",
    );
    await project
      .at(worktree)
      .write({ [`${id}.md`]: "Shipped.\n" })
      .ok("advance", "--rid", requestId);
  }
}

/** Prepares a new shop for about this many operations. */
export async function prepare(project: Project, operations: number): Promise<World> {
  const [left, right] = [project.window("left"), project.window("right")];
  const names = (prefix: string): string[] =>
    Array.from({ length: Math.ceil(operations / 40) }, (_, index) => `${prefix}-${index + 10}`);
  const [features, drafts] = [names("feature"), names("WD")];
  project.write(workGroup("shop", Object.fromEntries(drafts.map((id) => [id, "DRAFT"]))));

  project.git("init", "--quiet", "--bare", ".git/remote");
  project.git("remote", "add", "origin", ".git/remote");
  await prepareLandings(project.window("lander"), drafts);

  await Agent.start(left, "--id", "shared");
  const shared = await left.ok("request", "init", "--role", "rd", "--id", "shared", "--apply");
  for (const rid of features) {
    const agent = await Agent.start(right, "--id", rid);
    agent.source = `src/${rid}.js`;
    await agent.until("review");
  }
  const { sessionRoot } = await right.ok("session", "info");
  for (const rid of features) {
    for (const spec of evidenceFor("feature")) {
      project.write({
        [`${sessionRoot}/${evidencePath(spec, rid)}`]: evidenceText(spec.id, `src/${rid}.js`),
      });
    }
  }
  return { windows: [left, right], features, sharedDocument: shared.path, drafts };
}
