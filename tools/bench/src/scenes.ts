import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { Agent, type Project, shopFiles } from "@peaks/testkit/drive";
import { definitions, notes, sourceFiles, times, unit } from "./generate.js";
import type { Scene } from "./stage.js";

/** A repository that peaks has never worked in. */
export const untouched: Scene = {
  commit: (scale, random) => ({ ...shopFiles, ...sourceFiles(unit.files * scale, random) }),
};

/** A repository with no folder of peaks' at all. */
export const foreign: Scene = { after: untouched, play: (project) => project.remove(".peaks") };

/** Works one feature to its end, and keeps copies of its session in place of the session itself. */
async function fillHistory(project: Project, scale: number): Promise<void> {
  const agent = await Agent.start(project, "--id", "past-work");
  await agent.finish();
  const { sessionId } = await project.ok("session", "info");
  const session = join(project.root, ".peaks/_runtime", sessionId);
  const files = readdirSync(session, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(project.root, join(entry.parentPath, entry.name)))
    .map((path) => [path, project.read(path)] as const);
  project.remove(".peaks/_runtime");
  project.write({ ".peaks/_runtime/.gitignore": "*\n" });
  times(unit.sessions * scale - 1, (index) => {
    const rename = (text: string): string =>
      text
        .replaceAll(sessionId, `2020-01-01-session-${String(index).padStart(6, "0")}`)
        .replaceAll("past-work", `past-${index}`)
        .replaceAll('"bench"', `"window-${index}"`);
    project.write(Object.fromEntries(files.map((file) => file.map(rename))));
  });
  project.commit("past work");
}

/** The same repository after many finished sessions. */
export const seasoned: Scene = { after: untouched, play: fillHistory };

async function takeUp(project: Project): Promise<Agent> {
  return new Agent(project, await project.ok("next", "--rid", "cart"));
}

/** The open request `cart` a step later, with that step's work done and ready for `advance`. */
function stepAfter(after: Scene, step: string): Scene {
  return {
    after,
    async play(project) {
      await project.ok("advance");
      (await takeUp(project)).work();
      // This leaves receipts, so that the project's own checks are not part of what is timed.
      if (step === "implement") await project.peaks("slice", "check", "--run-tests");
    },
  };
}

export const atPrd: Scene = {
  after: seasoned,
  play: async (project) => (await Agent.start(project, "--id", "cart")).work(),
};
export const atPlan: Scene = stepAfter(atPrd, "plan");
export const atImplement: Scene = stepAfter(atPlan, "implement");
export const atReview: Scene = stepAfter(atImplement, "review");
export const atQa: Scene = stepAfter(atReview, "qa");

/** The reviews are sealed, and QA has yet to write anything. */
export const sealed: Scene = { after: atReview, play: (project) => project.ok("advance") };

export const grouped: Scene = {
  commit: (scale, random) => ({ ...shopFiles, ...definitions(unit.definitions * scale, random) }),
};

export const remembering: Scene = {
  commit: (scale, random) => ({ ...shopFiles, ...notes(unit.notes * scale, random) }),
};

/** The memory has been searched once, so its cache exists. */
export const searched: Scene = {
  after: remembering,
  async play(project) {
    await project.ok("workspace", "init");
    await project.ok("memory", "search", "invoice");
  },
};
