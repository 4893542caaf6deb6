import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, findProgram, PeaksError, readText } from "@peaks/runtime-fs";
import { type Action, action, nameSome } from "@peaks/text";
import { type HostId, hostIds, hosts } from "../hosts/all.js";
import { additionsFor, NAME_AN_AGENT, NOT_ON_PATH } from "../install.js";
import { allPlaces, type HostRoot, hostsIn, mentionsHooks, settingsIn, shown } from "../places.js";
import { isAdded } from "../settings/additions.js";
import { missingHooks, requireSettings } from "../settings/entries.js";
import { readCopy, readSkill, type Skill, shippedSkills, skillNames } from "../skills/files.js";
import { lintSkill, type ParseCommand } from "../skills/lint.js";
import type { Diagnosis, Examined, Probe, Symptom } from "./diagnose.js";
import { diagnose, symptomOf } from "./diagnose.js";

/** The command that installs for a host in a place. */
function installCommand({ global }: HostRoot, id: HostId, ...flags: string[]): Action {
  return action("peaks install", "--agent", id, global && "--global", ...flags);
}

/** A bare `peaks install` goes by the project's own files, so any other host has to be named. */
function notInstalled(ctx: Context, what: string): Examined {
  const [here = [], atHome = []] = allPlaces(ctx).map(({ root }) => hostsIn(root));
  const message = `No ${what} are installed.`;
  if (here.length + atHome.length === 0)
    return { warning: true, message: `${message} No agent was found. ${NAME_AN_AGENT}` };
  const flags = here.length > 0 ? [] : atHome.flatMap((id) => ["--agent", id]);
  return { warning: true, message, fix: action("peaks install", ...flags) };
}

/** What is wrong with a host's hooks in a place, and with what goes with them. */
function hookSymptoms(place: HostRoot, id: HostId, source?: string): Symptom[] {
  const text = readText(place.root, settingsIn(place, id));
  const isInstalled = mentionsHooks(place, id);
  if (text === undefined || (place.global && !isInstalled)) return [];
  const fault = hosts[id].plugin ? undefined : attempt(() => requireSettings(id, text));
  if (fault instanceof PeaksError) return [symptomOf(shown(place, fault.message))];
  if (!isInstalled) return [];
  const fix = installCommand(place, id);
  const missing = missingHooks(id, text).map(({ name }) => name);
  if (missing.length > 0)
    return [
      {
        message: `${shown(place, settingsIn(place, id))} has no hook for ${missing.join(", ")}.`,
        fix,
      },
    ];
  return (source ? additionsFor(place, id, source) : [])
    .filter((addition) => !isAdded(place.root, addition))
    .map(({ path }) => ({
      warning: true,
      message: `${shown(place, path)} lacks what ${hosts[id].name} needs of peaks.`,
      fix,
    }));
}

export function checkHooks(ctx: Context, source?: string): Examined {
  const all = allPlaces(ctx).flatMap((place) => hostIds.map((id) => ({ place, id })));
  const symptoms = all.flatMap(({ place, id }) => hookSymptoms(place, id, source));
  const installed = all
    .filter(({ place, id }) => mentionsHooks(place, id))
    .map(({ place, id }) => shown(place, settingsIn(place, id)));
  if (installed.length + symptoms.length === 0) return notInstalled(ctx, "hooks");
  if (!findProgram(ctx.env, "peaks")) symptoms.push({ warning: true, message: NOT_ON_PATH });
  return { fine: `Installed in ${installed.join(", ")}`, symptoms };
}

/** Each folder that holds some of peaks' skills. */
function skillPlaces(ctx: Context): { place: HostRoot; folder: string }[] {
  const folders = [...new Set(hostIds.map((id) => hosts[id].skills))];
  return allPlaces(ctx)
    .flatMap((place) => folders.map((folder) => ({ place, folder })))
    .filter(({ place, folder }) => skillNames(place.root, folder).length > 0);
}

function copySymptoms(place: HostRoot, folder: string, shipped: Skill[]): Symptom[] {
  const copies = shipped.map((skill) => readCopy(place.root, folder, skill));
  const missing = copies.filter(({ files }) => !files.has("SKILL.md")).map(({ name }) => name);
  const old = copies.filter(({ state }) => state === "outdated").map(({ name }) => name);
  const host = hostIds.find((id) => hosts[id].skills === folder) ?? "claude";
  const [path, fix] = [shown(place, folder), installCommand(place, host, "--no-hooks")];
  if (missing.length > 0) return [{ message: `${path} lacks ${nameSome(missing)}.`, fix }];
  if (old.length === 0) return [];
  return [{ warning: true, message: `${path} has outdated copies of ${nameSome(old)}.`, fix }];
}

export function checkSkills(ctx: Context, source: string): Examined {
  const shipped = shippedSkills(source);
  const places = skillPlaces(ctx);
  if (places.length === 0) return notInstalled(ctx, "skills");
  return {
    fine: `Installed in ${places.map(({ place, folder }) => shown(place, folder)).join(", ")}`,
    symptoms: places.flatMap(({ place, folder }) => copySymptoms(place, folder, shipped)),
  };
}

/** One check for each shipped and each installed skill. `source` is the shipped skills' folder. */
export function skillDoctor(
  ctx: Context,
  { source, parseCommand }: { source: string; parseCommand: ParseCommand },
): Promise<Report<Diagnosis>> {
  const probes: [string, Probe][] = [];
  const add = (id: string, read: () => Skill, advice: string): void => {
    const lint: Probe = async () => {
      const faults = await lintSkill(read(), parseCommand);
      const symptoms = faults.map((fault) => ({ message: `${id}/${fault}. ${advice}` }));
      return { fine: "Valid, and its commands parse", symptoms };
    };
    probes.push([id, lint]);
  };
  for (const skill of shippedSkills(source)) add(skill.name, () => skill, "Reinstall peaks.");
  const advice = "Correct it, or delete the skill and install again.";
  for (const { place, folder } of skillPlaces(ctx)) {
    for (const name of skillNames(place.root, folder))
      add(shown(place, `${folder}/${name}`), () => readSkill(place.root, folder, name), advice);
  }
  return diagnose(ctx, probes);
}
