import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import {
  type Context,
  editText,
  findProgram,
  type Report,
  readText,
  remove,
  resolveInside,
  withLock,
} from "@peaks/runtime-fs";
import { action, unique } from "@peaks/text";
import { trustNeeded } from "./doctor/trust.js";
import { Draft } from "./draft.js";
import { type HostId, hostIds, hosts } from "./hosts/all.js";
import { type Addition, SHARED_SKILLS } from "./hosts/host.js";
import { type Leftover, leftovers } from "./leftovers.js";
import { type HostRoot, hostsIn, mentionsHooks, placeFor, settingsIn, shown } from "./places.js";
import { add, isAdded, takeBack } from "./settings/additions.js";
import { addHooks, removeHooks } from "./settings/entries.js";
import { addSkills, removeSkills, shippedSkills } from "./skills/files.js";

export interface Installed {
  agents: HostId[];
  dryRun: boolean;
  changes: { path: string; action: "create" | "update" | "remove" }[];
  /** What only the user can do, such as trusting the hooks. */
  todo?: string[];
  /** What `uninstall` leaves in place. */
  left?: Leftover[];
}

function pending({ root, files }: Draft): (Installed["changes"][number] & { text?: string })[] {
  return [...files].flatMap(([path, text]) => {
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

/** Drafts changes and makes them. Whatever would refuse one is found before the first write. */
async function carryOut(
  place: HostRoot,
  { agents, dryRun }: Omit<Installed, "changes">,
  plan: (draft: Draft) => void,
): Promise<Report<Installed>> {
  const run = (write: boolean): Report<Installed> => {
    const draft = new Draft(place.root);
    plan(draft);
    const files = pending(draft);
    for (const { path, text } of write ? files : []) {
      if (text === undefined) removeUpward(place.root, path);
      else editText(place.root, path, () => text);
    }
    const changes = files.map(({ path, action }) => ({ path: shown(place, path), action }));
    const warnings = draft.warnings.map((each) => shown(place, each));
    return { data: { agents, dryRun, changes }, warnings };
  };
  const preview = run(false);
  if (dryRun || preview.data.changes.length === 0) return preview;
  return withLock(place.root, ".peaks-install", () => run(true));
}

export interface InstallOptions {
  /** The absolute path of the folder that holds the skills to copy. The plugins are in `hooks/` beside it. */
  source: string;
  agent?: HostId[];
  global?: boolean;
  noHooks?: boolean;
  /** Also add the rules that let a request run with no prompts. */
  allow?: boolean;
  dryRun?: boolean;
}

export const NAME_AN_AGENT: string = `Name yours with \`peaks install --agent\`: ${hostIds.join(", ")}.`;
export const NOT_ON_PATH = "peaks is not on the PATH, and the skills and hooks call it by name.";

/** What a host needs besides skills and hook entries. `source` is the shipped skills' folder. */
export function additionsFor(place: HostRoot, id: HostId, source: string): Addition[] {
  const { plugin, additions } = hosts[id];
  const own = additions?.(place.global) ?? [];
  if (!plugin) return own;
  const text = readFileSync(join(source, "../hooks", plugin), "utf8");
  return [...own, { is: "file", path: settingsIn(place, id), text }];
}

function stillToDo(ctx: Context, place: HostRoot, id: HostId, options: InstallOptions): string[] {
  const { name, allowances } = hosts[id];
  const command = action("peaks install", "--agent", id, place.global && "--global", "--allow");
  const isAllowed = allowances?.(place.global).every((addition) => isAdded(place.root, addition));
  return [
    ...(options.noHooks ? [] : trustNeeded(ctx, place, id)),
    ...(isAllowed === false && !options.allow
      ? [`${name} will ask before each peaks call. \`${command}\` lets a request run without that.`]
      : []),
    ...(id === "gemini" && place.global
      ? [
          "Run `peaks install --agent gemini` in each project too, or Gemini CLI cannot read peaks' documents there.",
        ]
      : []),
  ];
}

/** Copies the skills and adds the hooks, for the hosts named or else those in use. */
export async function install(ctx: Context, options: InstallOptions): Promise<Report<Installed>> {
  const { agent = [], dryRun = false, source } = options;
  const place = placeFor(ctx, options.global);
  const { root } = place;
  const agents = unique(agent.length > 0 ? agent : [ctx.root, root].flatMap(hostsIn));
  const folders =
    agents.length > 0 ? unique(agents.map((id) => hosts[id].skills)) : [SHARED_SKILLS];
  const skills = shippedSkills(source);
  const { data, warnings = [] } = await carryOut(place, { agents, dryRun }, (draft) => {
    for (const id of agents) {
      if (!options.noHooks && !hosts[id].plugin) addHooks({ ...ctx, root }, draft, id);
      const additions = [
        ...(options.noHooks ? [] : additionsFor(place, id, source)),
        ...((options.allow && hosts[id].allowances?.(place.global)) || []),
      ];
      for (const addition of additions) add(draft, addition);
    }
    for (const folder of folders) addSkills(draft, folder, skills);
  });
  if (agents.length === 0)
    warnings.unshift(`No agent was found, so there are no hooks. ${NAME_AN_AGENT}`);
  if (!findProgram(ctx.env, "peaks")) warnings.push(NOT_ON_PATH);
  const todo = agents.flatMap((id) => stillToDo(ctx, place, id, options));
  if (data.changes.length > 0)
    todo.push("Start a new conversation, so that the agent loads all this.");
  return { data: { ...data, todo }, warnings };
}

/** Takes out what `install` put in, for the hosts named or else for all. */
export async function uninstall(ctx: Context, options: InstallOptions): Promise<Report<Installed>> {
  const { agent = [], dryRun = false, source } = options;
  const place = placeFor(ctx, options.global);
  const agents = unique(agent.length > 0 ? agent : [...hostIds]);
  const stillUsed = (folder: string): boolean =>
    hostIds.some(
      (id) => hosts[id].skills === folder && !agents.includes(id) && mentionsHooks(place, id),
    );
  const folders = unique(agents.map((id) => hosts[id].skills)).filter((each) => !stillUsed(each));
  const skills = shippedSkills(source);
  const report = await carryOut(place, { agents, dryRun }, (draft) => {
    for (const id of agents) {
      const allowances = hosts[id].allowances?.(place.global) ?? [];
      for (const addition of [...allowances, ...additionsFor(place, id, source)])
        takeBack(draft, addition);
      // Damaged settings of a host that peaks was never put into must not stand in the way.
      if (!hosts[id].plugin && (agent.length > 0 || mentionsHooks(place, id)))
        removeHooks(draft, id);
    }
    for (const folder of folders) removeSkills(draft, folder, skills);
  });
  return { ...report, data: { ...report.data, left: leftovers(ctx, place, agents) } };
}
