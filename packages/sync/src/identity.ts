import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { askGit, type Repo } from "@peaks/git";
import { hashText, oneLine } from "@peaks/text";
import * as v from "valibot";
import { type Home, readNote, writeNote } from "./home.js";

/** This clone, as the team sees it. */
export interface Identity {
  /** For people, such as `Ada on laptop`. */
  name: string;
  /** Differs between any two clones, even of one person on one machine. */
  clone: string;
}

const Seed = v.object({ seed: v.string() });

/** A copy of the whole folder takes the seed along, so its path counts too. Absent before the first sync. */
export function cloneId(home: Home): string | undefined {
  const seed = readNote(home, "clone", Seed)?.seed;
  return seed && hashText(seed + home.git);
}

/** The caller holds the lock. */
export function identityOf(repo: Repo, home: Home): Identity {
  if (!cloneId(home)) writeNote(home, "clone", { seed: randomUUID() });
  const user =
    askGit(repo, ["config", "user.name"]) || repo.env.USER || repo.env.USERNAME || "someone";
  return { name: oneLine(`${user} on ${hostname()}`).slice(0, 100), clone: cloneId(home) ?? "" };
}
