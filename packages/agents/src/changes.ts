import { lstatSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import type { Report } from "@peaks/runtime-fs";
import { editText, readText, remove, resolveInside, withLock } from "@peaks/runtime-fs";
import type { HostId } from "./hosts.js";
import type { HostRoot } from "./places.js";
import { shown } from "./places.js";

/** How a file should be. With no text it should be absent. */
export interface FileState {
  path: string;
  text?: string;
}

/** What installing or uninstalling has to do to one folder of skills, or one host's settings. */
export interface InstallPlan {
  files: FileState[];
  warnings?: string[];
}

export interface Installed {
  agents: HostId[];
  dryRun: boolean;
  changes: { path: string; action: "create" | "update" | "remove" }[];
}

function pending(root: string, files: FileState[]): (FileState & Installed["changes"][number])[] {
  return files.flatMap(({ path, text }) => {
    const before = readText(root, path);
    if (before === text) return [];
    resolveInside(root, path);
    const written = before === undefined ? "create" : "update";
    return { path, text, action: text === undefined ? "remove" : written };
  });
}

/** Removes a file, and each folder that this leaves empty. A link that the user made stays. */
function removeUpward(root: string, path: string): void {
  remove(root, path);
  const folder = posix.dirname(path);
  const place = join(root, folder);
  // Two hosts' skill folders may be one, by a link, and so this one may be gone already.
  const isFolder = lstatSync(place, { throwIfNoEntry: false })?.isDirectory();
  if (folder !== "." && isFolder && readdirSync(place).length === 0) removeUpward(root, folder);
}

/** Carries plans out. Whatever would refuse one is found before the first write. */
export async function carryOut(
  place: HostRoot,
  { agents, dryRun }: Omit<Installed, "changes">,
  makePlans: () => InstallPlan[],
): Promise<Report<Installed>> {
  const run = (write: boolean): Report<Installed> => {
    const plans = makePlans();
    const files = plans.flatMap((plan) => pending(place.root, plan.files));
    for (const { path, text } of write ? files : []) {
      if (text === undefined) removeUpward(place.root, path);
      else editText(place.root, path, () => text);
    }
    const changes = files.map(({ path, action }) => ({ path: shown(place, path), action }));
    const warnings = plans.flatMap((plan) => plan.warnings ?? []).map((each) => shown(place, each));
    return { data: { agents, dryRun, changes }, warnings };
  };
  const preview = run(false);
  if (dryRun || preview.data.changes.length === 0) return preview;
  return withLock(place.root, ".peaks-install", () => run(true));
}
