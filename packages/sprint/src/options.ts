import type { WorktreeVerdict } from "@peaks/git";
import { needsRecovery } from "@peaks/git";
import type { Option } from "@peaks/text";
import { commandLine, count } from "@peaks/text";
import type { Coherence } from "./checkpoints.js";
import type { NextAction } from "./next.js";

type Choice = Omit<Option, "recommended">;

const go: Choice = { id: "go", label: "Let GSE-One find the next step", command: "/gse:go" };
const discuss: Choice = { id: "discuss", label: "Discuss it first", command: null };

/** The first choice is the default. */
function offer(...choices: (Choice | false)[]): Option[] {
  return [...choices, discuss]
    .filter((choice) => choice !== false)
    .map((choice, index) => ({ ...choice, recommended: index === 0 }));
}

/** What to offer when there is no pause to resume from. */
export function optionsWithoutPause(coherence: Coherence, checkpoints: number): Option[] {
  const label = "Resume from the latest checkpoint";
  const latest = checkpoints > 0 && {
    id: "latest",
    label,
    command: "peaks sprint resume --latest",
  };
  if (coherence !== "inconsistent") return offer(go, latest);
  const command = "peaks sprint repair";
  return offer(latest, { id: "repair", label: "Clear the pause, then run /gse:go", command });
}

/** What to offer after a briefing. `chosen` is its checkpoint, if the user picked that one. */
export function optionsToGoOn(
  next: NextAction,
  worktrees: readonly WorktreeVerdict[],
  chosen?: string,
): Option[] {
  const from = chosen ? ["--checkpoint", chosen] : [];
  const bringBack = (id: string, verb: string, verdict: string): Choice | false => {
    const found = worktrees.filter((one) => one.verdict === verdict && one.recoverable);
    const path = found.length === 1 && found[0]?.path;
    const label = `${verb} ${count(found.length, `${verdict.toLowerCase()} worktree`)}`;
    const command = commandLine("peaks", "worktree", "recover", path, ...from);
    return found.length > 0 && { id, label, command };
  };
  const command = commandLine("peaks", "sprint", "resume", "--accept", ...from);
  if (!worktrees.some(needsRecovery)) {
    return offer({ id: "resume", label: `Resume, then run ${next.command}`, command });
  }
  const skip = { id: "skip", label: "Skip what is gone, and resume", command };
  return offer(
    bringBack("recreate", "Recreate", "MISSING"),
    bringBack("recover", "Recover", "LOST"),
    skip,
  );
}
