import type { Context, Report } from "@peaks/runtime-fs";
import {
  editAll,
  exists,
  type FileEdit,
  PeaksError,
  readText,
  requirePortableId,
  withLock,
} from "@peaks/runtime-fs";
import { type Action, action } from "@peaks/text";
import {
  capabilityOf,
  changeIds,
  type Documents,
  localDate,
  parseChange,
  readDocuments,
} from "./change.js";
import { changeFolder, paths } from "./paths.js";
import { describeIssue, isError } from "./rules.js";
import { refuseStore } from "./settings.js";
import { missingScaffold } from "./setup.js";
import { readRenderRequest, renderDocuments } from "./templates.js";
import { conflictsOf, inspect } from "./validate.js";

export interface RenderOptions {
  /** The JSON file that describes the change. */
  request: string;
  apply?: boolean;
  overwrite?: boolean;
}

export interface Rendered {
  changeId: string;
  path: string;
  applied: boolean;
  files: string[];
  /** The tasks, design and deltas of the overwritten change that the new one does not have. */
  removed: string[];
}

/** Whether an earlier run was killed midway: the folder has some of these documents and no others. */
function isCutShort(root: string, folder: string, documents: Documents): boolean {
  const found = readDocuments(root, folder);
  const design = readText(root, `${folder}/design.md`);
  const texts = design === undefined ? [...found] : [...found, ["design.md", design] as const];
  return (
    texts.length < documents.size && texts.every(([name, text]) => documents.get(name) === text)
  );
}

/** Writes a change from a JSON description. One that OpenSpec would reject is not written. */
export async function renderChange(
  ctx: Context,
  options: RenderOptions,
): Promise<Report<Rendered>> {
  const { root } = ctx;
  const { apply = false, overwrite = false } = options;
  refuseStore(root);
  const request = readRenderRequest(root, options.request);
  const { changeId } = request;
  const folder = changeFolder(changeId);
  const again = (...flags: (string | false)[]): Action[] => [
    action("peaks openspec render", "--request", options.request, "--apply", ...flags),
  ];
  const documents = renderDocuments(request, localDate(ctx.now()));
  const refuseExisting = (): void => {
    requirePortableId(changeId, changeIds(root));
    if (overwrite || !exists(root, folder) || isCutShort(root, folder, documents)) return;
    const message = `${folder} exists. Overwriting replaces its proposal, tasks, design and deltas.`;
    throw new PeaksError("OPENSPEC_CHANGE_EXISTS", message, { nextActions: again("--overwrite") });
  };
  refuseExisting();

  const leftovers = [...readDocuments(root, folder)].filter(([name]) => name.startsWith("specs/"));
  const kept = leftovers.filter(([name]) => !capabilityOf(name));
  const change = parseChange(changeId, folder, new Map([...kept, ...documents]));
  const { issues, updates } = inspect(root, change);
  const errors = issues.filter(isError).map(describeIssue);
  if (errors.length > 0) {
    const message = `The change would not be valid. ${errors.join(" ")}`;
    throw new PeaksError("OPENSPEC_INVALID", message, { data: { issues } });
  }

  const oldDeltas = leftovers.map(([name]) => name).filter(capabilityOf);
  const removed = ["design.md", "tasks.md", ...oldDeltas]
    .filter((name) => !documents.has(name) && exists(root, `${folder}/${name}`))
    .map((name) => `${folder}/${name}`);
  const writes = [
    ...(exists(root, paths.home) ? [] : missingScaffold(root)),
    ...[...documents].map(([name, text]): FileEdit => [`${folder}/${name}`, text]),
  ];
  if (apply) {
    const removals = removed.map((path): FileEdit => [path, undefined]);
    await withLock(root, paths.changes, () => {
      refuseExisting();
      editAll(root, paths.changes, [...writes, ...removals]);
    });
  }
  const title = changeId.replaceAll("-", " ");
  const start = action("peaks start", title, "--change-id", changeId);
  return {
    data: { changeId, path: folder, applied: apply, files: writes.map(([path]) => path), removed },
    warnings: [...issues, ...conflictsOf(updates)].map(describeIssue),
    nextActions: apply ? [start] : again(overwrite && "--overwrite"),
  };
}
