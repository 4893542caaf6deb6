import { posix } from "node:path";
import { FORMAT_VERSION, formatJson, readJson, readText } from "@peaks/runtime-fs";
import * as v from "valibot";
import type { FileState } from "../changes.js";
import { type HostId, hosts } from "../hosts.js";
import { addEntries, type Originals, removeEntries } from "./entries.js";

const Receipt = v.object({ originals: v.record(v.string(), v.string()) });

/** Lies beside a settings file only if uninstalling could not otherwise give that file back exactly. */
function receiptPath(id: HostId): string {
  return `${posix.dirname(hosts[id].settings)}/.peaks-originals.json`;
}

function readOriginals(root: string, id: HostId): Originals {
  return readJson(root, receiptPath(id), Receipt)?.originals ?? {};
}

export function settingsWithHooks(root: string, id: HostId): FileState[] {
  const path = hosts[id].settings;
  const added = addEntries(id, readText(root, path));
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
