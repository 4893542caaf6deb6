import { posix } from "node:path";
import type { Context } from "@peaks/runtime-fs";
import { attempt, FORMAT_VERSION, formatJson, readJson, readText } from "@peaks/runtime-fs";
import * as v from "valibot";
import type { FileState } from "../changes.js";
import type { HostId } from "../hosts.js";
import { hosts } from "../hosts.js";
import { allPlaces } from "../places.js";
import type { Originals } from "./entries.js";
import { addEntries, hasOtherStatusLine, removeEntries } from "./entries.js";

const Receipt = v.object({ originals: v.record(v.string(), v.string()) });

/** Where `Originals` are kept. The file exists only if uninstalling needs it to restore the settings. */
function receiptPath(id: HostId): string {
  return `${posix.dirname(hosts[id].settings)}/.peaks-originals.json`;
}

function readOriginals(root: string, id: HostId): Originals {
  return readJson(root, receiptPath(id), Receipt)?.originals ?? {};
}

/** The user may have a status line in another file, and one in the project would hide a global one. */
function wantsStatusLine(ctx: Context, id: HostId): boolean {
  const { statusLine, settings } = hosts[id];
  if (!statusLine) return false;
  return !allPlaces(ctx).some(({ root, global }) => {
    const text = attempt(() => readText(root, global ? settings : statusLine.personal));
    return typeof text === "string" && hasOtherStatusLine(text);
  });
}

export function settingsWithHooks(ctx: Context, id: HostId): FileState[] {
  const { root } = ctx;
  const path = hosts[id].settings;
  const added = addEntries(id, readText(root, path), wantsStatusLine(ctx, id));
  const originals = { ...readOriginals(root, id), ...added.originals };
  const receipt = {
    path: receiptPath(id),
    text: formatJson({ version: FORMAT_VERSION, originals }),
  };
  return [...(Object.keys(originals).length > 0 ? [receipt] : []), { path, text: added.text }];
}

export function settingsWithoutHooks(root: string, id: HostId): FileState[] {
  const path = hosts[id].settings;
  const before = readText(root, path);
  const text = before && removeEntries(id, before, readOriginals(root, id));
  return [{ path, text }, { path: receiptPath(id) }];
}
