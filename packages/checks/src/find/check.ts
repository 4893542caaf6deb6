import type { PeaksError } from "@peaks/runtime-fs";
import * as v from "valibot";

/** In the order in which they run. */
export const checkKinds = [
  "build",
  "typecheck",
  "lint",
  "format",
  "test",
  "testChanged",
  "coverage",
] as const;
export type CheckKind = (typeof checkKinds)[number];

/** The command lines of each kind of check. */
export type Commands = Partial<Record<CheckKind, string[]>>;

/** One kind of check in one project. */
export const Check = v.object({
  /** `test` in the root, and `ui:test` in the folder `ui`. */
  name: v.string(),
  kind: v.picklist(checkKinds),
  folder: v.string(),
  /** One for each language or tool. All of them run, and all must pass. */
  commands: v.array(v.string()),
  /** The commands with the scripts behind them, as text to compare. */
  definition: v.string(),
  /** Its script is to go on after a runner whose tests fail. */
  keepsGoing: v.optional(v.boolean()),
});
export type Check = v.InferOutput<typeof Check>;

/** A folder with checks of its own: the root (`.`), a workspace member, or one with a manifest. */
export interface Project {
  folder: string;
  languages: string[];
  checks: Check[];
  /** The folder of the workspace that it is a member of. */
  workspace?: string;
  /** What other projects import it as, and the names that it says it needs. */
  names: string[];
  needs: string[];
  /** Its checks come from the config. */
  configured?: boolean;
  /** For Python: it has tests of its own, so pytest is meant to run here, and also collects the folders below. */
  collectsBelow?: boolean;
  /** Why its manifest cannot be read. That matters only to a change which affects it. */
  damage?: PeaksError;
}

export function checkOf({ checks }: Project, kind: CheckKind): Check | undefined {
  return checks.find((check) => check.kind === kind);
}

export function commandOf({ commands }: Pick<Check, "commands">): string {
  return commands.join(" && ");
}

/** Whether a check belongs in a proof. Coverage is for a refactor's plan, and the changed-only tests are a shortcut. */
export function isForProof({ kind }: Check): boolean {
  return kind !== "coverage" && kind !== "testChanged";
}

/** Whether a path is this folder or lies in it. Everything lies in `.`. */
export function isIn(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

/** The projects that a path lies in, nearest first. */
export function projectsAround(projects: readonly Project[], path: string): Project[] {
  const depth = ({ folder }: Project): number => (folder === "." ? 0 : folder.length);
  return projects.filter(({ folder }) => isIn(folder, path)).sort((a, b) => depth(b) - depth(a));
}
