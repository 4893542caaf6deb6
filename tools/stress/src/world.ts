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
  /** Drafts in the work group `shop`. */
  drafts: string[];
}

/** Prepares a new shop for about this many operations. */
export async function prepare(project: Project, operations: number): Promise<World> {
  const [left, right] = [project.window("left"), project.window("right")];
  const names = (prefix: string): string[] =>
    Array.from({ length: Math.ceil(operations / 40) }, (_, index) => `${prefix}-${index + 10}`);
  const [features, drafts] = [names("feature"), names("WD")];
  project.write(workGroup("shop", Object.fromEntries(drafts.map((id) => [id, "DRAFT"]))));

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
