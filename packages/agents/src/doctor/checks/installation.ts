import type { Context } from "@peaks/runtime-fs";
import { attempt, findProgram, PeaksError, readText } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { hookEvents, hostIds, hosts } from "../../hosts.js";
import { installCommand, NOT_ON_PATH } from "../../install.js";
import type { Place } from "../../places.js";
import { allPlaces, mentionsHooks, shown, skillFolders } from "../../places.js";
import { hookedEvents, requireSettings } from "../../settings/entries.js";
import type { Skill } from "../../skills/files.js";
import { readCopy, shippedSkills, skillNames } from "../../skills/files.js";
import type { Finding, Result } from "../check.js";
import { findingOf } from "../check.js";

function notInstalled(what: string): Result {
  const message = `No ${what} are installed.`;
  return { fine: "", findings: [{ warning: true, message, fix: "peaks install" }] };
}

export function checkHooks(ctx: Context): Result {
  const installed: string[] = [];
  const findings: Finding[] = [];
  for (const place of allPlaces(ctx)) {
    for (const id of hostIds) {
      const text = readText(place.root, hosts[id].settings);
      if (text === undefined || (place.global && !mentionsHooks(place.root, id))) continue;
      const fault = attempt(() => requireSettings(id, text));
      if (fault instanceof PeaksError) {
        findings.push(findingOf(shown(place, fault.message)));
        continue;
      }
      const [path, hooked] = [shown(place, hosts[id].settings), hookedEvents(id, text)];
      const missing = hookEvents.filter((event) => !hooked.includes(event));
      if (hooked.length > 0) installed.push(path);
      if (hooked.length > 0 && missing.length > 0) {
        const message = `${path} has no hook for ${missing.join(", ")}.`;
        findings.push({ message, fix: installCommand(place, id) });
      }
    }
  }
  if (installed.length + findings.length === 0) return notInstalled("hooks");
  if (!findProgram(ctx.env, "peaks")) findings.push({ warning: true, message: NOT_ON_PATH });
  return { fine: `Installed in ${installed.join(", ")}`, findings };
}

/** Each folder that holds some of peaks' skills. */
export function skillPlaces(ctx: Context): { place: Place; folder: string }[] {
  return allPlaces(ctx)
    .flatMap((place) => skillFolders.map((folder) => ({ place, folder })))
    .filter(({ place, folder }) => skillNames(place.root, folder).length > 0);
}

function copyFindings(place: Place, folder: string, shipped: Skill[]): Finding[] {
  const copies = shipped.map((skill) => readCopy(place.root, folder, skill));
  const missing = copies.filter(({ files }) => !files.has("SKILL.md")).map(({ name }) => name);
  const old = copies.filter(({ state }) => state === "outdated").map(({ name }) => name);
  const host = hostIds.find((id) => hosts[id].skills === folder) ?? "claude";
  const [path, fix] = [shown(place, folder), installCommand(place, host, "--no-hooks")];
  if (missing.length > 0) return [{ message: `${path} lacks ${nameSome(missing)}.`, fix }];
  if (old.length === 0) return [];
  return [{ warning: true, message: `${path} has outdated copies of ${nameSome(old)}.`, fix }];
}

export function checkSkills(ctx: Context, source: string): Result {
  const shipped = shippedSkills(source);
  const places = skillPlaces(ctx);
  if (places.length === 0) return notInstalled("skills");
  return {
    fine: `Installed in ${places.map(({ place, folder }) => shown(place, folder)).join(", ")}`,
    findings: places.flatMap(({ place, folder }) => copyFindings(place, folder, shipped)),
  };
}
