import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, findProgram, PeaksError, readText } from "@peaks/runtime-fs";
import { type Action, action, nameSome } from "@peaks/text";
import { type HostId, hookEvents, hostIds, hosts } from "../hosts.js";
import { NOT_ON_PATH } from "../install.js";
import { allPlaces, type HostRoot, mentionsHooks, shown } from "../places.js";
import { hookedEvents, requireSettings } from "../settings/entries.js";
import { readCopy, readSkill, type Skill, shippedSkills, skillNames } from "../skills/files.js";
import { lintSkill, type ParseCommand } from "../skills/lint.js";
import type { Diagnosis, Examined, Probe, Symptom } from "./diagnose.js";
import { diagnose, symptomOf } from "./diagnose.js";

/** The command that installs for a host in a place. */
function installCommand({ global }: HostRoot, id: HostId, ...flags: string[]): Action {
  return action("peaks install", "--agent", id, global && "--global", ...flags);
}

function notInstalled(what: string): Examined {
  return { warning: true, message: `No ${what} are installed.`, fix: action("peaks install") };
}

export function checkHooks(ctx: Context): Examined {
  const installed: string[] = [];
  const symptoms: Symptom[] = [];
  for (const place of allPlaces(ctx)) {
    for (const id of hostIds) {
      const text = readText(place.root, hosts[id].settings);
      if (text === undefined || (place.global && !mentionsHooks(place.root, id))) continue;
      const fault = attempt(() => requireSettings(id, text));
      if (fault instanceof PeaksError) {
        symptoms.push(symptomOf(shown(place, fault.message)));
        continue;
      }
      const [path, hooked] = [shown(place, hosts[id].settings), hookedEvents(id, text)];
      const missing = hookEvents.filter((event) => !hooked.includes(event));
      if (hooked.length > 0) installed.push(path);
      if (hooked.length > 0 && missing.length > 0) {
        const message = `${path} has no hook for ${missing.join(", ")}.`;
        symptoms.push({ message, fix: installCommand(place, id) });
      }
    }
  }
  if (installed.length + symptoms.length === 0) return notInstalled("hooks");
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
  if (places.length === 0) return notInstalled("skills");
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
