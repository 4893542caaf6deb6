import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { Agent, type Files, type Project, shopFiles } from "@peaks/testkit/drive";
import { words } from "./case.js";
import {
  bodies,
  changeRequest,
  definitions,
  notes,
  sourceFiles,
  sprintFiles,
  times,
  unit,
} from "./generate.js";
import type { Scene } from "./stage.js";

/** A scene after some commands, each of which must succeed. */
export function after(scene: Scene, ...lines: string[]): Scene {
  return {
    after: scene,
    async play(project) {
      for (const line of lines) await project.ok(...words(line));
    },
  };
}

/** A scene with some more files. */
export function withFiles(scene: Scene, files: Files): Scene {
  return { after: scene, play: (project) => project.write(files) };
}

/** A repository that peaks has never worked in. */
export const untouched: Scene = {
  commit: (scale, random) => ({ ...shopFiles, ...sourceFiles(unit.files * scale, random) }),
};

/** A repository with no folder of peaks' at all. */
export const foreign: Scene = { after: untouched, play: (project) => project.remove(".peaks") };

/** Reads a folder, and gives a function that writes it again with its paths and text renamed. */
function copier(project: Project, folder: string): (rename: (text: string) => string) => void {
  const files = readdirSync(join(project.root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(project.root, join(entry.parentPath, entry.name)))
    .map((path) => [path, project.read(path)]);
  return (rename) => project.write(Object.fromEntries(files.map((file) => file.map(rename))));
}

/** Works one feature to its end, and keeps copies of its session in place of the session itself. */
async function fillHistory(project: Project, scale: number): Promise<void> {
  const agent = await Agent.start(project, "--id", "past-work");
  await agent.finish();
  const { sessionId } = await project.ok("session", "info");
  const copy = copier(project, `.peaks/_runtime/${sessionId}`);
  project.remove(".peaks/_runtime");
  project.write({ ".peaks/_runtime/.gitignore": "*\n" });
  times(unit.sessions * scale - 1, (index) =>
    copy((text) =>
      text
        .replaceAll(sessionId, `2020-01-01-session-${String(index).padStart(6, "0")}`)
        .replaceAll("past-work", `past-${index}`)
        .replaceAll('"bench"', `"window-${index}"`),
    ),
  );
  project.commit("past work");
}

/** The same repository after many finished sessions. */
export const seasoned: Scene = { after: untouched, play: fillHistory };

async function takeUp(project: Project): Promise<Agent> {
  return new Agent(project, await project.ok("next", "--rid", "cart"));
}

/** The open request `cart` a step later, with that step's work done and ready for `advance`. */
function stepAfter(scene: Scene, step: string): Scene {
  return {
    after: scene,
    async play(project) {
      await project.ok("advance");
      (await takeUp(project)).work();
      // This records passed checks, so that the project's own checks are not part of what is timed.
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
export const sealed: Scene = after(atReview, "advance");

export const closed: Scene = after(atQa, "advance");

export const grouped: Scene = {
  commit: (scale, random) => ({ ...shopFiles, ...definitions(unit.definitions * scale, random) }),
};

/** The same group, with a YAML anchor and an alias of it in every file. */
export const groupedWithAnchors: Scene = {
  commit(scale, random) {
    const files = Object.entries(definitions(unit.definitions * scale, random));
    const anchor = (text: unknown): string =>
      String(text).replace("domains: [io]", "domains: &areas [io]\nreviewers_of: *areas");
    return { ...shopFiles, ...Object.fromEntries(files.map(([at, text]) => [at, anchor(text)])) };
  },
};

const withNotes = (body: typeof bodies.short): Scene => ({
  commit: (scale, random) => ({ ...shopFiles, ...notes(unit.notes * scale, random, body) }),
});
const searchedOnce = (scene: Scene): Scene =>
  after(scene, "workspace init", "memory search invoice");

export const remembering: Scene = withNotes(bodies.short);
export const searched: Scene = searchedOnce(remembering);
export const searchedLong: Scene = searchedOnce(withNotes(bodies.long));
export const searchedChinese: Scene = searchedOnce(withNotes(bodies.chinese));

/** OpenSpec with the finished changes `change-0`, `change-1` and so on. */
export const specified: Scene = {
  after: withFiles(untouched, { "change.json": changeRequest("first-change") }),
  async play(project, scale) {
    await project.ok("openspec", "init", "--apply");
    await project.ok("openspec", "render", "--request", "change.json", "--apply");
    const copy = copier(project, "openspec/changes/first-change");
    project.remove("openspec/changes/first-change");
    times(unit.changes * scale, (index) =>
      copy((text) => text.replaceAll("first-change", `change-${index}`)),
    );
  },
};

export const sprinting: Scene = {
  commit: (scale, random) => sprintFiles(unit.tasks * scale, random),
};
