import { type Context, exists, PeaksError, readText } from "@peaks/runtime-fs";
import { type HostId, hostIds, hosts } from "./hosts/all.js";

/** A folder that hosts read skills and settings from. */
export interface HostRoot {
  root: string;
  global: boolean;
}

/** The user's home folder, if the environment names one. */
export function homePlace({ env }: Context): HostRoot | undefined {
  const root = (process.platform === "win32" && env.USERPROFILE) || env.HOME;
  return root ? { root, global: true } : undefined;
}

export function placeFor(ctx: Context, global = false): HostRoot {
  const place = global ? homePlace(ctx) : { root: ctx.root, global };
  if (place && exists(place.root, ".")) return place;
  throw new PeaksError("NO_HOME", "--global needs HOME to name your home folder.");
}

/** The project, and the home folder unless that is the project. */
export function allPlaces(ctx: Context): HostRoot[] {
  const home = homePlace(ctx);
  return [placeFor(ctx), ...(home && home.root !== ctx.root ? [home] : [])];
}

/** The hosts that have files of their own in a folder. */
export function hostsIn(folder: string): HostId[] {
  return hostIds.filter((id) => hosts[id].markers.some((marker) => exists(folder, marker)));
}

/** A path in a place as it is printed. */
export function shown({ global }: HostRoot, path: string): string {
  return global ? `~/${path}` : path;
}

/** The file that holds a host's hooks in a place. */
export function settingsIn({ global }: HostRoot, id: HostId): string {
  return (global && hosts[id].homeSettings) || hosts[id].settings;
}

/** Whether a host's settings speak of peaks' hooks. It parses nothing, so damage does not hide them. */
export function mentionsHooks(place: HostRoot, id: HostId): boolean {
  return /\bpeaks\S{0,9} (hook|statusline)\b/.test(
    readText(place.root, settingsIn(place, id)) ?? "",
  );
}
