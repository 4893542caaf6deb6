import type { Context, Report } from "@peaks/runtime-fs";
import { findProgram } from "@peaks/runtime-fs";
import type { Installed } from "./changes.js";
import { carryOut } from "./changes.js";
import type { HostId } from "./hosts.js";
import { hostIds, hosts, SHARED_SKILLS } from "./hosts.js";
import { hostsFound, mentionsHooks, placeFor } from "./places.js";
import { settingsWithHooks, settingsWithoutHooks } from "./settings/entries.js";
import { shippedSkills, withoutSkills, withSkills } from "./skills/files.js";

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
  const agents = unique(agent.length > 0 ? agent : [ctx.root, root].flatMap(hostsFound));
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
