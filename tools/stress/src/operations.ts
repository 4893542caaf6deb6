import assert from "node:assert/strict";
import { posix } from "node:path";
import { listFiles } from "@peaks/runtime-fs";
import type { Envelope, Project, Random } from "@peaks/testkit/drive";
import type { World } from "./world.js";

/** One writing command. */
export interface Operation {
  args: string[];
  /** A hook's payload. A hook prints no envelope. */
  input?: string;
  /** The codes that it may rightly be refused with, when another process got there first. */
  refusals?: string[];
  /** What it wins, if it succeeds. No two operations may win the same thing. */
  prize?(data: Envelope["data"]): string;
  /** Throws unless the project holds what the command acknowledged with this `data`. */
  kept(data: Envelope["data"]): unknown;
}

interface Draw {
  /** A word that no other operation has. */
  mark: string;
  project: Project;
  world: World;
  random: Random;
  /** How much of the run is behind, from 0 to 1. */
  progress: number;
}

const CHECKPOINTS_KEPT = 10;
const steps = ["prd", "plan", "implement", "review", "qa", "handoff", "done"];

function holds(project: Project, path: string, text: string): void {
  assert(project.read(path).includes(text), `${path} lacks ${text}`);
}

function remembered(project: Project, mark: string): void {
  holds(project, `.peaks/memory/${mark}.md`, `Body of ${mark}`);
  holds(project, ".peaks/memory/index.json", `"${mark}"`);
}

/** Moves along a list as the run goes, so that processes meet on the same few items. */
function contested(items: string[], { progress, random }: Draw): string {
  const first = Math.floor(progress * items.length);
  return random.pick(items.slice(first, first + 2));
}

/** Every kind of operation, by name. */
export const kinds: Record<string, (draw: Draw) => Operation> = {
  transition: ({ mark, project, world, random }) => ({
    args: ["request", "transition", "shared", "--role", "rd", "--reason", mark].concat(
      "--state",
      random.pick(["blocked", "draft"]),
    ),
    kept: () => holds(project, world.sharedDocument, mark),
  }),
  checkpoint: ({ mark, project }) => ({
    args: ["session", "checkpoint", "--current-plan", mark],
    prize: ({ path }) => path,
    kept({ path }) {
      const names = listFiles(project.root, posix.dirname(path));
      const newer = names.filter((name) => name > posix.basename(path));
      if (newer.length < CHECKPOINTS_KEPT) holds(project, path, mark);
    },
  }),
  start: ({ mark, project }) => ({
    args: ["start", `Title of ${mark}`, "--id", mark, "--mode", "full-auto"],
    refusals: ["REQUEST_EXISTS"],
    kept: ({ step }) => holds(project, step.write[0].path, `Title of ${mark}`),
  }),
  advance(draw) {
    const rid = contested(draw.world.features, draw);
    return {
      args: ["advance", "--rid", rid, "--confirm"],
      refusals: ["OUT_OF_ORDER"],
      async kept({ step }) {
        const { id } = (await draw.project.ok("next", "--rid", rid)).step;
        assert(steps.indexOf(id) >= steps.indexOf(step.id), `${rid} fell from ${step.id} to ${id}`);
      },
    };
  },
  presence: ({ mark, project }) => ({
    args: ["skill", "presence:set", "peaks-solo", "--mode", "full-auto", "--gate", mark],
    // The last writer wins, so only what they all agree on is sure to stay.
    kept: () => holds(project, ".peaks/_runtime/active-skill.json", "full-auto"),
  }),
  "memory add": ({ mark, project }) => ({
    args: ["memory", "add", mark, "--kind", "lesson", "--body", `Body of ${mark}`],
    kept: () => remembered(project, mark),
  }),
  "memory extract"({ mark, project }) {
    const path = `.peaks/_runtime/${mark}.md`;
    const block = `<!-- peaks-memory:start kind=lesson -->\n${mark}\nBody of ${mark}\n<!-- peaks-memory:end -->\n`;
    project.write({ [path]: block });
    return {
      args: ["memory", "extract", "--artifact", path, "--apply"],
      kept: () => remembered(project, mark),
    };
  },
  "work add": ({ mark, project }) => ({
    args: ["work", "add", "shop", mark, "--acceptance", "It works"],
    prize: ({ path }) => path,
    kept({ path }) {
      holds(project, path, mark);
      holds(project, ".work/shop/manifest.md", mark);
    },
  }),
  "work claim"(draw) {
    const id = contested(draw.world.drafts, draw);
    return {
      args: ["work", "claim", "shop", id, "DRAFT", "SPECIFYING"],
      refusals: ["CLAIM_CONFLICT"],
      prize: () => id,
      kept: () => holds(draw.project, `.work/shop/${id}.md`, "status: SPECIFYING"),
    };
  },
  "work land"(draw) {
    const id = contested(draw.world.drafts, draw);
    return {
      args: ["work", "land", "ship", id, "--into", "side"],
      kept() {
        const subjects = draw.project.git("log", "--format=%s", "side").split("\n");
        assert.equal(
          subjects.filter((subject) => subject.endsWith(id)).length,
          1,
          `${id} has not landed once`,
        );
        holds(draw.project, `.work/ship/${id}.md`, "status: COMPLETE");
      },
    };
  },
  sync: ({ project }) => ({
    args: ["sync"],
    kept: () =>
      assert.match(
        project.at(".git/remote").git("log", "--all", "--name-only"),
        /request\.shared-/,
      ),
  }),
  "hook post-tool-use": ({ mark, project }) => ({
    args: ["hook", "post-tool-use"],
    input: JSON.stringify({ tool_use_id: mark }),
    kept() {
      holds(project, `.peaks/_runtime/tool-calls/${project.env.PEAKS_OUTER_SESSION_ID}.log`, mark);
    },
  }),
  "hook pre-compact": ({ project }) => ({
    args: ["hook", "pre-compact"],
    input: "{}",
    // Its checkpoint has no mark and is soon rotated out, but the newest one must be whole.
    kept: async () => assert.deepEqual((await project.peaks("session", "resume")).warnings, []),
  }),
};
