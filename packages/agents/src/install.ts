import type { Context, Report } from "@peaks/runtime-fs";
import { findProgram } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import type { Change, FileState, Plan } from "./changes.js";
import { carryOut } from "./changes.js";
import type { HostId } from "./hosts.js";
import { hostIds, hosts, SHARED_SKILLS } from "./hosts.js";
import type { Place } from "./places.js";
import { hostsFound, mentionsHooks, placeFor, shown } from "./places.js";
import { settingsWithHooks, settingsWithoutHooks } from "./settings/plan.js";
import { shippedSkills, withoutSkills, withSkills } from "./skills/files.js";

export interface InstallOptions {
  /** The absolute path of the folder that holds the skills to copy. */
  source: string;
  agent?: HostId[];
  global?: boolean;
  noHooks?: boolean;
  dryRun?: boolean;
}

export interface Installed {
  agents: HostId[];
  dryRun: boolean;
  changes: Change[];
}

export const NOT_ON_PATH = "peaks is not on the PATH, and the skills and hooks call it by name.";

function unique<T>(items: T[]): T[] {
  return [...new Set(items)];
}

function together(skills: Plan[], settings: FileState[]): Plan {
  return {
    files: [...settings, ...skills.flatMap(({ files }) => files)],
    warnings: skills.flatMap(({ warnings }) => warnings),
  };
}

async function run(
  place: Place,
  agents: HostId[],
  { dryRun = false }: InstallOptions,
  plan: () => Plan,
): Promise<Report<Installed> & { warnings: string[] }> {
  const done = await carryOut(place.root, plan, dryRun);
  const changes = done.changes.map((change) => ({ ...change, path: shown(place, change.path) }));
  return {
    data: { agents, dryRun, changes },
    warnings: done.warnings.map((warning) => shown(place, warning)),
  };
}

/** Copies the skills and adds the hooks, for the hosts named or else those in use. */
export async function install(ctx: Context, options: InstallOptions): Promise<Report<Installed>> {
  const place = placeFor(ctx, options.global);
  const { root } = place;
  const agents = unique(
    options.agent?.length ? options.agent : [ctx.root, root].flatMap(hostsFound),
  );
  const folders =
    agents.length > 0 ? unique(agents.map((id) => hosts[id].skills)) : [SHARED_SKILLS];
  const hooked = options.noHooks ? [] : agents;
  const skills = shippedSkills(options.source);
  const report = await run(place, agents, options, () =>
    together(
      folders.map((folder) => withSkills(root, folder, skills)),
      hooked.flatMap((id) => settingsWithHooks({ ...ctx, root }, id)),
    ),
  );
  report.warnings.push(...hooked.flatMap((id) => hosts[id].advice ?? []));
  if (!findProgram(ctx.env, "peaks")) report.warnings.push(NOT_ON_PATH);
  if (agents.length > 0) return report;
  const advice = `No agent was found, so there are no hooks. Name yours with --agent: ${hostIds.join(", ")}.`;
  return { ...report, warnings: [advice, ...report.warnings] };
}

/** Takes out what `install` put in, for the hosts named or else for all. */
export function uninstall(ctx: Context, options: InstallOptions): Promise<Report<Installed>> {
  const place = placeFor(ctx, options.global);
  const { root } = place;
  const agents = unique(options.agent?.length ? options.agent : [...hostIds]);
  const stillUsed = (folder: string): boolean =>
    hostIds.some(
      (id) => hosts[id].skills === folder && !agents.includes(id) && mentionsHooks(root, id),
    );
  const folders = unique(agents.map((id) => hosts[id].skills)).filter((each) => !stillUsed(each));
  // Damaged settings of a host that peaks was never put into must not stand in the way.
  const hooked = options.agent?.length ? agents : agents.filter((id) => mentionsHooks(root, id));
  const skills = shippedSkills(options.source);
  return run(place, agents, options, () =>
    together(
      folders.map((folder) => withoutSkills(root, folder, skills)),
      hooked.flatMap((id) => settingsWithoutHooks(root, id)),
    ),
  );
}

/** The command that installs for a host in a place. */
export function installCommand({ global }: Place, id: HostId, ...flags: string[]): string {
  return commandLine("peaks", "install", "--agent", id, global && "--global", ...flags);
}
