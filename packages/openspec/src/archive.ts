import type { Context, Report } from "@peaks/runtime-fs";
import { layout, move, PeaksError, readText, remove, withLock } from "@peaks/runtime-fs";
import { appendLines, commandLine, count, oneLine, redact } from "@peaks/text";
import type { ArchivePlan } from "./archive-plan.js";
import { JOURNAL, planArchive } from "./archive-plan.js";
import type { Totals } from "./operations.js";
import { noTotals } from "./operations.js";
import { findChange, paths } from "./paths.js";
import type { Edit } from "./transaction.js";
import { editAll } from "./transaction.js";

/** Kept outside `openspec/`, which holds only what OpenSpec itself would leave. */
const WAIVERS = `${layout.home}/openspec-waivers.md`;

/** A request that is linked to the change and has not passed. */
export interface Unfinished {
  requestId: string;
  /** Shows what it still needs. */
  command: string;
}

export interface ArchiveOptions {
  apply?: boolean;
  /** Waives open tasks and unfinished requests. It needs a `reason`. */
  allowIncomplete?: boolean;
  reason?: string;
  unfinished?: readonly Unfinished[];
}

export interface Archived {
  changeId: string;
  applied: boolean;
  from: string;
  to: string;
  specsUpdated: string[];
  totals: Totals;
  /** The open work that was waived, and why. */
  waived?: string;
}

/** Gives the open work that a waiver covers, and throws if the archive may not go ahead. */
function requireArchivable(id: string, plan: ArchivePlan, options: ArchiveOptions): string[] {
  const { faults, openTasks, from } = plan;
  const { allowIncomplete, unfinished = [] } = options;
  const open = [
    ...(openTasks > 0 ? [`${from}/tasks.md has ${count(openTasks, "open task")}.`] : []),
    ...unfinished.map(({ requestId }) => `The linked request ${requestId} has not passed.`),
  ];
  const incomplete = allowIncomplete ? [] : open;
  if (faults.length + incomplete.length === 0) return open;
  const waiver =
    incomplete.length > 0 ? ["Finish the work, or give --allow-incomplete and a --reason."] : [];
  throw new PeaksError(
    faults.length > 0 ? "OPENSPEC_ARCHIVE_REFUSED" : "OPENSPEC_INCOMPLETE",
    [`${id} cannot be archived.`, ...faults.slice(0, 30), ...incomplete, ...waiver].join("\n"),
    {
      data: { changeId: id, openTasks, unfinished: unfinished.map(({ requestId }) => requestId) },
      nextActions: [
        ...unfinished.map(({ command }) => command),
        commandLine("peaks", "openspec", faults.length > 0 ? "validate" : "to-rd", id),
      ],
    },
  );
}

function carryOut({ root, now }: Context, plan: ArchivePlan, waived: string | undefined): void {
  const { from, to, updates, journal } = plan;
  const edits = updates.map(({ path, next }): Edit => [path, next]);
  if (waived) {
    const entry = `- ${now().toISOString()} ${to}: ${waived}`;
    edits.push([WAIVERS, appendLines(readText(root, WAIVERS) ?? "", [entry])]);
  }
  editAll(root, paths.specs, [[`${from}/${JOURNAL}`, journal], ...edits], () => {
    if (!move(root, from, to)) throw new PeaksError("OPENSPEC_ARCHIVE_REFUSED", `${to} exists.`);
  });
  remove(root, `${to}/${JOURNAL}`);
}

/**
 * Merges a change's deltas into the main specs and moves it to the archive. A refusal or a failed
 * write changes nothing, and after a crash the same call finishes the job.
 */
export async function archiveChange(
  ctx: Context,
  changeId: string,
  options: ArchiveOptions = {},
): Promise<Report<Archived>> {
  const { apply = false, allowIncomplete } = options;
  const reason = oneLine(redact(options.reason ?? ""));
  if (allowIncomplete && !reason) {
    throw new PeaksError("REASON_REQUIRED", "--allow-incomplete needs a --reason.");
  }
  const archive = (write: boolean): Report<Archived> => {
    const plan = planArchive(ctx, changeId);
    const open = requireArchivable(changeId, plan, options);
    const waived = open.length > 0 ? `${open.join(" ")} Waived: ${reason}` : undefined;
    if (write) carryOut(ctx, plan, waived);
    const { from, to, updates, warnings } = plan;
    const totals = noTotals();
    for (const key of ["added", "modified", "removed", "renamed"] as const) {
      for (const update of updates) totals[key] += update.totals[key];
    }
    const specsUpdated = updates.map(({ path }) => path);
    const waiver = waived ? ["--allow-incomplete", `--reason=${reason}`] : [];
    const confirm = commandLine("peaks", "openspec", "archive", changeId, "--apply", ...waiver);
    return {
      data: { changeId, applied: write, from, to, specsUpdated, totals, waived },
      warnings,
      nextActions: write ? [] : [confirm],
    };
  };
  if (!apply) return archive(false);
  // Taking the lock would create `openspec/`, even for an id that names nothing.
  findChange(ctx.root, changeId);
  return withLock(ctx.root, paths.changes, () => archive(true));
}
