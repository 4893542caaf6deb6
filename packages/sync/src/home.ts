import { type Repo, requireWorkTree } from "@peaks/git";
import { FORMAT_VERSION, gitHome, readJson, writeJson } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";
import * as v from "valibot";

/** Where a clone keeps what it knows of the team: in its git folder, which all its worktrees share. */
export interface Home {
  git: string;
  /** This project's folder in there. */
  folder: string;
  /** The ref on the remote. Each project of a repository has its own. */
  ref: string;
}

export function homeOf(repo: Repo): Home {
  const { git = requireWorkTree(repo), folder = "peaks" } = gitHome(repo.root) ?? {};
  return { git, folder, ref: `refs/peaks/shared/${folder.slice(-8)}` };
}

export const notePath = ({ folder }: Home, name: string): string => `${folder}/sync/${name}.json`;

export function readNote<S extends v.GenericSchema>(
  home: Home,
  name: string,
  schema: S,
): v.InferOutput<S> | undefined {
  return readJson(home.git, notePath(home, name), schema);
}

export function writeNote(home: Home, name: string, note: object): void {
  writeJson(home.git, notePath(home, name), { version: FORMAT_VERSION, ...note });
}

const Seed = v.object({ seed: v.string() });

/** A copy of the whole folder takes the seed along, so its path counts too. Absent before the first sync. */
export function cloneId(home: Home): string | undefined {
  const seed = readNote(home, "clone", Seed)?.seed;
  return seed && hashText(seed + home.git);
}
