import { lstatSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import {
  type Context,
  editText,
  exists,
  findProgram,
  type Report,
  readText,
  remove,
  resolveInside,
  withLock,
} from "@peaks/runtime-fs";
import { type HostId, hostIds, hosts, SHARED_SKILLS } from "./hosts.js";
import type { FileState, HostRoot, InstallPlan } from "./places.js";
import { mentionsHooks, placeFor, shown } from "./places.js";
import { settingsWithHooks, settingsWithoutHooks } from "./settings/entries.js";
import { shippedSkills, withoutSkills, withSkills } from "./skills/files.js";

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
async function carryOut(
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

export interface InstallOptions {
  /** The absolute path of the folder that holds the skills to copy. */
  source: string;
  agent?: HostId[];
  global?: boolean;
  noHooks?: boolean;
  dryRun?: boolean;
}

export const NOT_ON_PATH = "peaks is not on the PATH, and the skills and hooks call it by name.";

function unique<T>(items: T[]): T[] {
  return [...new Set(items)];
}

/** Copies the skills and adds the hooks, for the hosts named or else those in use. */
export async function install(ctx: Context, options: InstallOptions): Promise<Report<Installed>> {
  const { agent = [], dryRun = false } = options;
  const place = placeFor(ctx, options.global);
  const { root } = place;
  const inUse = (top: string): HostId[] =>
    hostIds.filter((id) => hosts[id].markers.some((marker) => exists(top, marker)));
  const agents = unique(agent.length > 0 ? agent : [ctx.root, root].flatMap(inUse));
  const folders =
    agents.length > 0 ? unique(agents.map((id) => hosts[id].skills)) : [SHARED_SKILLS];
  const hooked = options.noHooks ? [] : agents;
  const skills = shippedSkills(options.source);
  const { data, warnings = [] } = await carryOut(place, { agents, dryRun }, () => [
    ...hooked.map((id) => settingsWithHooks({ ...ctx, root }, id)),
    ...folders.map((folder) => withSkills(root, folder, skills)),
  ]);
  const noAgent = `No agent was found, so there are no hooks. Name yours with --agent: ${hostIds.join(", ")}.`;
  if (agents.length === 0) warnings.unshift(noAgent);
  warnings.push(...hooked.flatMap((id) => hosts[id].advice ?? []));
  if (!findProgram(ctx.env, "peaks")) warnings.push(NOT_ON_PATH);
  return { data, warnings };
}

/** Takes out what `install` put in, for the hosts named or else for all. */
export function uninstall(ctx: Context, options: InstallOptions): Promise<Report<Installed>> {
  const { agent = [], dryRun = false } = options;
  const place = placeFor(ctx, options.global);
  const { root } = place;
  const agents = unique(agent.length > 0 ? agent : [...hostIds]);
  const stillUsed = (folder: string): boolean =>
    hostIds.some(
      (id) => hosts[id].skills === folder && !agents.includes(id) && mentionsHooks(root, id),
    );
  const folders = unique(agents.map((id) => hosts[id].skills)).filter((each) => !stillUsed(each));
  // Damaged settings of a host that peaks was never put into must not stand in the way.
  const hooked = agent.length > 0 ? agents : agents.filter((id) => mentionsHooks(root, id));
  const skills = shippedSkills(options.source);
  return carryOut(place, { agents, dryRun }, () => [
    ...hooked.map((id) => settingsWithoutHooks(root, id)),
    ...folders.map((folder) => withoutSkills(root, folder, skills)),
  ]);
}
