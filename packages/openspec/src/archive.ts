import {
  type Context,
  editAll,
  exists,
  type FileEdit,
  FORMAT_VERSION,
  formatJson,
  layout,
  move,
  PeaksError,
  type Report,
  readJson,
  readText,
  remove,
  withLock,
} from "@peaks/runtime-fs";
import { type Action, action, appendLines, count, hashText, oneLine, redact } from "@peaks/text";
import * as v from "valibot";
import type { DeltaFile } from "./change.js";
import { filesLike, findChange, localDate, readChange } from "./change.js";
import { noTotals, type Totals } from "./merge.js";
import { nestingFault } from "./nested.js";
import { METADATA, paths, specPath } from "./paths.js";
import { describeIssue, isError } from "./rules.js";
import { openTasks } from "./tasks.js";
import { conflictsOf, inspect, type SpecUpdate } from "./validate.js";

/**
 * Written into the change's folder before the first spec is touched. Merging a delta twice can
 * fail or do harm, so after a crash this tells which specs are done.
 */
export const JOURNAL = ".peaks-archiving.json";

const Journal = v.object({ merged: v.array(v.string()) });

export interface ArchivePlan {
  from: string;
  to: string;
  /** The specs that change. */
  updates: SpecUpdate[];
  journal: string;
  /** The problems that `--allow-incomplete` does not waive. */
  faults: string[];
  /** The files that have open tasks. */
  unticked: { path: string; open: number }[];
  warnings: string[];
}

export function planArchive({ root, now }: Context, id: string): ArchivePlan {
  const change = readChange(root, id);
  const { folder, documents } = change;
  const receipt = (delta: string, spec: string | undefined): string =>
    hashText(JSON.stringify([delta, readText(root, delta), spec]));
  const merged = readJson(root, `${folder}/${JOURNAL}`, Journal)?.merged ?? [];
  const isMerged = ({ path, capability }: DeltaFile): boolean =>
    merged.includes(receipt(path, readText(root, specPath(capability))));
  const done = change.deltas.filter(isMerged).map(({ path }) => path);

  const inspection = inspect(root, change);
  const issues = inspection.issues.filter(({ path }) => !done.includes(path));
  const pending = inspection.updates.filter(({ from }) => !done.includes(from));
  const updates = pending.filter(({ current, next }) => current !== next);
  // OpenSpec archives a change that says nothing about specs, though it does not call it valid.
  const silent =
    !nestingFault(root, folder) &&
    ![...documents.keys()].some((name) => name.startsWith("specs/")) &&
    !documents.get(METADATA)?.includes("skip_specs");
  const errors = silent ? [] : issues.filter(isError);

  const to = `${paths.archive}/${/^\d{4}-\d\d-\d\d-/.test(id) ? id : `${localDate(now())}-${id}`}`;
  // A change may keep others in its folder, which would be archived with it.
  const taskFiles = new Set([
    ...change.tasks.keys(),
    ...filesLike(root, folder, ["*/**/tasks.md"]),
  ]);
  const unticked = [...taskFiles]
    .map((name) => `${folder}/${name}`)
    .map((path) => ({ path, open: openTasks(readText(root, path)) }))
    .filter(({ open }) => open > 0);
  const receipts = updates.map(({ from, next }) => receipt(from, next));
  return {
    from: folder,
    to,
    updates,
    journal: formatJson({ version: FORMAT_VERSION, merged: [...merged, ...receipts] }),
    faults: [
      ...[...errors, ...conflictsOf(pending)].map(describeIssue),
      ...(exists(root, to) ? [`${to} exists. Rename the change's folder.`] : []),
    ],
    unticked,
    warnings: [
      ...(silent || errors.length === 0 ? issues.map(describeIssue) : []),
      ...pending.flatMap(({ from, warnings }) => warnings.map((warning) => `${from}: ${warning}`)),
    ],
  };
}

/** Kept outside `openspec/`, which holds only what OpenSpec itself would leave. */
const WAIVERS = `${layout.home}/openspec-waivers.md`;

/** A request that is linked to the change and has not passed. */
export interface Unfinished {
  requestId: string;
  /** Shows what it still needs. */
  command: Action;
}

export interface ArchiveOptions {
  apply?: boolean;
  /** Waives open tasks and unfinished requests. It needs a `reason`. */
  allowIncomplete?: boolean;
  reason?: string;
  unfinished?: readonly Unfinished[];
}

export interface Archived extends Pick<ArchivePlan, "from" | "to"> {
  changeId: string;
  applied: boolean;
  specsUpdated: string[];
  totals: Totals;
  /** The open work that was waived, and why. */
  waived?: string;
}

/** Gives the open work that a waiver covers, and throws if the archive may not go ahead. */
function requireArchivable(id: string, plan: ArchivePlan, options: ArchiveOptions): string[] {
  const { faults, unticked } = plan;
  const openTasks = unticked.reduce((sum, { open }) => sum + open, 0);
  const { allowIncomplete, unfinished = [] } = options;
  const open = [
    ...unticked.map(({ path, open }) => `${path} has ${count(open, "open task")}.`),
    ...unfinished.map(({ requestId }) => `The linked request ${requestId} has not passed.`),
  ];
  const incomplete = allowIncomplete ? [] : open;
  if (faults.length + incomplete.length === 0) return open;
  const waiver =
    incomplete.length > 0 ? ["Finish the work, or give --allow-incomplete and a --reason."] : [];
  const message = [`${id} cannot be archived.`, ...faults.slice(0, 30), ...incomplete, ...waiver];
  const code = faults.length > 0 ? "OPENSPEC_ARCHIVE_REFUSED" : "OPENSPEC_INCOMPLETE";
  const look = action("peaks openspec", faults.length > 0 ? "validate" : "to-rd", id);
  throw new PeaksError(code, message.join("\n"), {
    data: { changeId: id, openTasks, unfinished: unfinished.map(({ requestId }) => requestId) },
    nextActions: [...unfinished.map(({ command }) => command), look],
  });
}

function carryOut({ root, now }: Context, plan: ArchivePlan, waived: string | undefined): void {
  const { from, to, updates, journal } = plan;
  const edits = updates.map(({ path, next }): FileEdit => [path, next]);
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
    const confirm = action("peaks openspec archive", changeId, "--apply", ...waiver);
    const data = { changeId, applied: write, from, to, specsUpdated, totals, waived };
    return { data, warnings, nextActions: write ? [] : [confirm] };
  };
  if (!apply) return archive(false);
  // Taking the lock would create `openspec/`, even for an id that names nothing.
  findChange(ctx.root, changeId);
  return withLock(ctx.root, paths.changes, () => archive(true));
}
