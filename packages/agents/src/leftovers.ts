import {
  type Context,
  exists,
  gitHome,
  layout,
  orAbsent,
  readText,
  relativePath,
  standardsLayout,
} from "@peaks/runtime-fs";
import { type HostId, hostIds } from "./hosts/all.js";
import { allPlaces, type HostRoot, mentionsHooks, settingsIn, shown } from "./places.js";

export interface Leftover {
  path: string;
  holds: string;
}

/** What remains of peaks once these hosts have been cleared of it in one place. */
export function leftovers(ctx: Context, cleared: HostRoot, agents: readonly HostId[]): Leftover[] {
  const { root } = ctx;
  const { rules, pointers, marker } = standardsLayout;
  const git = gitHome(root)?.git;
  const files = [
    { path: layout.home, holds: "requests, notes and settings" },
    { path: layout.work, holds: "work groups" },
    { path: layout.worktrees, holds: "worktrees" },
    ...(git ? [{ path: relativePath(root, `${git}/peaks`), holds: "safety copies" }] : []),
    ...[
      rules,
      ...pointers.filter((path) => orAbsent(() => readText(root, path))?.includes(marker)),
    ].map((path) => ({ path, holds: "the standards" })),
  ];
  const hooks = allPlaces(ctx).flatMap((place) =>
    hostIds
      .filter((id) => !(place.root === cleared.root && agents.includes(id)))
      .filter((id) => orAbsent(() => mentionsHooks(place, id)))
      .map((id) => ({ path: shown(place, settingsIn(place, id)), holds: "hooks" })),
  );
  return [...files.filter(({ path }) => exists(root, path)), ...hooks];
}
