import { posix } from "node:path";
import {
  attempt,
  type Context,
  damagedFile,
  FORMAT_VERSION,
  formatJson,
  readJson,
  readText,
} from "@peaks/runtime-fs";
import { lineEnding } from "@peaks/text";
import type { JSONPath, Node } from "jsonc-parser";
import * as v from "valibot";
import { type HookEvent, type HostId, hookCommand, hookEvents, hosts } from "../hosts.js";
import { allPlaces, type InstallPlan } from "../places.js";
import { append, cut, isBare, nodeAt, replace, requireJsonc, textOf } from "./jsonc.js";

/**
 * What uninstalling has to put back, by dotted path: the text of each empty object or list that the
 * user already had, such as `{"hooks": "{ }"}`, and of a preamble key. The path `""` is the file.
 */
export type Originals = Record<string, string>;

const STATUS_COMMAND = "peaks statusline";

const listOf = (id: HostId, event: HookEvent): string[] => ["hooks", hosts[id].events[event]];

/** Throws `DAMAGED_FILE` unless a host could read its hooks from the text. */
export function requireSettings(id: HostId, text: string): void {
  const { settings } = hosts[id];
  requireJsonc(settings, text);
  for (const path of [[], ["hooks"], ...hookEvents.map((event) => listOf(id, event))]) {
    const [type, name] = path.length < 2 ? ["object", "an object"] : ["array", "a list"];
    if ((nodeAt(text, path)?.type ?? type) === type) continue;
    throw damagedFile(settings, `${path.join(".") || "its content"} must be ${name}.`);
  }
}

/** Each command of an event with the path of its hook, whether the host nests hooks or not. */
function commandsOf(id: HostId, text: string, event: HookEvent): [JSONPath, string][] {
  const items = (path: JSONPath): JSONPath[] =>
    nodeAt(text, path)?.children?.map((_, index) => [...path, index]) ?? [];
  return items(listOf(id, event))
    .flatMap((group) => [group, ...items([...group, "hooks"])])
    .map((path) => [path, String(nodeAt(text, [...path, "command"])?.value)]);
}

/** The events that already reach peaks, also through a line that the user wrote, such as `npx peaks`. */
export function hookedEvents(id: HostId, text: string): HookEvent[] {
  return hookEvents.filter((event) => {
    const call = new RegExp(`\\bpeaks(\\.\\w+)?["']? hook ${event}\\b`);
    return commandsOf(id, text, event).some(([, command]) => call.test(command));
  });
}

/** Whether settings hold a status line other than peaks'. */
function hasOtherStatusLine(text: string): boolean {
  const line = nodeAt(text, ["statusLine", "command"]);
  return line !== undefined && line.value !== STATUS_COMMAND;
}

/** The settings with every hook and the status line in place. `before` is absent with the file. */
export function addEntries(
  id: HostId,
  before: string | undefined,
  statusLine: boolean = hosts[id].statusLine !== undefined,
): { text: string; originals: Originals } {
  const { preamble = {}, entry } = hosts[id];
  const originals: Originals = {};
  let text = before ?? "";
  requireSettings(id, text);
  const hooked = hookedEvents(id, text);
  if (!nodeAt(text, [])) {
    if (before !== undefined) originals[""] = before;
    const eol = lineEnding(text);
    text += `${text.trim() && !text.endsWith("\n") ? eol : ""}{}${eol}`;
  }
  const add = (path: string[], value: unknown, key?: string): void => {
    const parent = nodeAt(text, path);
    if (!parent) {
      add(path.slice(0, -1), key === undefined ? [value] : { [key]: value }, path.at(-1));
      return;
    }
    if (isBare(text, parent) && nodeAt(before ?? "", path))
      originals[path.join(".")] = textOf(text, parent);
    text = append(text, parent, value, key);
  };
  for (const [key, value] of Object.entries(preamble)) {
    const own = nodeAt(text, [key]);
    // Uninstalling removes this key along with `hooks`. If the file had only one of them, note that.
    if (!own !== !nodeAt(text, ["hooks"])) originals[key] = own ? textOf(text, own) : "";
    if (!own) add([], value, key);
  }
  for (const event of hookEvents) {
    if (!hooked.includes(event)) add(listOf(id, event), entry(hookCommand(id, event)));
  }
  if (statusLine && !nodeAt(text, ["statusLine"]))
    add([], { type: "command", command: STATUS_COMMAND }, "statusLine");
  return { text, originals };
}

/** Cuts a value, and then each list or object that held nothing else and that peaks made. */
function prune(text: string, path: JSONPath, originals: Originals): string {
  const node = nodeAt(text, path);
  const rest = node ? cut(text, node) : text;
  const above = path.slice(0, -1);
  const parent = nodeAt(rest, above);
  if (!parent || above.length === 0 || !isBare(rest, parent)) return rest;
  const original = originals[above.join(".")];
  if (original !== undefined) return replace(rest, parent, original);
  // A group whose own list of hooks is empty goes too, with any matcher that it has.
  const isGroupList = above.length === 4;
  return prune(rest, isGroupList ? above.slice(0, -1) : above, originals);
}

/** A settings file once peaks' entries are out and only `{}` is left. `undefined` deletes it. */
function emptied(text: string, root: Node, original: string | undefined): string | undefined {
  if (original === undefined) return replace(text, root, "").trim() ? text : undefined;
  const wasObject = nodeAt(original, []) !== undefined;
  if (wasObject) return replace(text, root, original);
  return replace(text, root, "").trim() === original.trim() ? original : text;
}

/** The settings without what `addEntries` added, or `undefined` if the file was peaks' alone. */
export function removeEntries(
  id: HostId,
  before: string,
  originals: Originals,
): string | undefined {
  requireSettings(id, before);
  let text = before;
  for (const event of hookEvents) {
    const own = commandsOf(id, text, event).filter(([, line]) => line === hookCommand(id, event));
    for (const [path] of own.reverse()) text = prune(text, path, originals);
  }
  if (nodeAt(text, ["statusLine", "command"])?.value === STATUS_COMMAND)
    text = prune(text, ["statusLine"], originals);
  if (text === before) return text;
  for (const key of Object.keys(hosts[id].preamble ?? {})) {
    const wasThere = key in originals ? originals[key] : nodeAt(text, ["hooks"]);
    if (!wasThere) text = prune(text, [key], originals);
  }
  const root = nodeAt(text, []);
  return root && isBare(text, root) ? emptied(text, root, originals[""]) : text;
}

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

export function settingsWithHooks(ctx: Context, id: HostId): InstallPlan {
  const { root } = ctx;
  const path = hosts[id].settings;
  const added = addEntries(id, readText(root, path), wantsStatusLine(ctx, id));
  const originals = { ...readOriginals(root, id), ...added.originals };
  const text = formatJson({ version: FORMAT_VERSION, originals });
  const receipt = Object.keys(originals).length > 0 ? [{ path: receiptPath(id), text }] : [];
  return { files: [...receipt, { path, text: added.text }] };
}

export function settingsWithoutHooks(root: string, id: HostId): InstallPlan {
  const path = hosts[id].settings;
  const before = readText(root, path);
  const text = before && removeEntries(id, before, readOriginals(root, id));
  return { files: [{ path, text }, { path: receiptPath(id) }] };
}
