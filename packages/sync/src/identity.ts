import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { askGit, type Repo } from "@peaks/git";
import { oneLine } from "@peaks/text";
import { cloneId, type Home, writeNote } from "./home.js";

/** This clone, as the team sees it. */
export interface Identity {
  /** For people, such as `Ada on laptop`. */
  name: string;
  /** Differs between any two clones, even of one person on one machine. */
  clone: string;
}

/** The caller holds the lock. */
export function identityOf(repo: Repo, home: Home): Identity {
  if (!cloneId(home)) writeNote(home, "clone", { seed: randomUUID() });
  const user =
    askGit(repo, ["config", "user.name"]) || repo.env.USER || repo.env.USERNAME || "someone";
  return { name: oneLine(`${user} on ${hostname()}`).slice(0, 100), clone: cloneId(home) ?? "" };
}
