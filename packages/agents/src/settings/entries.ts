import { posix } from "node:path";
import {
  type Context,
  FORMAT_VERSION,
  formatJson,
  orAbsent,
  readJson,
  readText,
} from "@peaks/runtime-fs";
import type { JSONPath } from "jsonc-parser";
import * as v from "valibot";
import type { Draft } from "../draft.js";
import { type HostId, hookCommand, hosts } from "../hosts/all.js";
import type { Hook } from "../hosts/host.js";
import { allPlaces } from "../places.js";
import { nodeAt, replace, requireLists, textOf } from "./jsonc.js";
import { Additions, emptied, type Originals, prune } from "./reversible.js";

const STATUS_COMMAND = "peaks statusline";

/** Throws `DAMAGED_FILE` unless a host could read its hooks from the text. */
export function requireSettings(id: HostId, text: string): void {
  requireLists(
    hosts[id].settings,
    text,
    hosts[id].hooks.map(({ name }) => ["hooks", name]),
  );
}

/** Each command of an event with the path of its hook, whether the host nests hooks or not. */
function commandsOf(text: string, { name }: Hook): [JSONPath, string][] {
  const items = (path: JSONPath): JSONPath[] =>
    nodeAt(text, path)?.children?.map((_, index) => [...path, index]) ?? [];
  return items(["hooks", name])
    .flatMap((group) => [group, ...items([...group, "hooks"])])
    .map((path) => [path, String(nodeAt(text, [...path, "command"])?.value)]);
}

/** The paths of the hooks that `install` wrote for an event. */
function ownHooks(id: HostId, text: string, hook: Hook): JSONPath[] {
  return commandsOf(text, hook).flatMap(([path, line]) =>
    line === hookCommand(id, hook.event) ? [path] : [],
  );
}

/** The paths of all those hooks. */
export function hookPlaces(id: HostId, text: string): JSONPath[] {
  return hosts[id].hooks.flatMap((hook) => ownHooks(id, text, hook));
}

/** The hooks that do not reach peaks, not even through a line that the user wrote, such as `npx peaks`. */
export function missingHooks(id: HostId, text: string): Hook[] {
  return hosts[id].hooks.filter((hook) => {
    const call = new RegExp(`\\bpeaks(\\.\\w+)?["']? hook ${hook.event}\\b`);
    return !commandsOf(text, hook).some(([, command]) => call.test(command));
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
  const { preamble = {}, entry, hooks } = hosts[id];
  requireSettings(id, before ?? "");
  const file = new Additions(before);
  for (const [key, value] of Object.entries(preamble)) {
    const own = nodeAt(file.text, [key]);
    // Uninstalling removes this key along with `hooks`. If the file had only one of them, note that.
    if (!own !== !nodeAt(file.text, ["hooks"]))
      file.originals[key] = own ? textOf(file.text, own) : "";
    if (!own) file.add([], value, key);
  }
  for (const hook of missingHooks(id, file.text))
    file.add(["hooks", hook.name], entry(hookCommand(id, hook.event), hook));
  for (const hook of hooks) {
    const [path] = ownHooks(id, file.text, hook);
    const timeout = path && nodeAt(file.text, [...path, "timeout"]);
    if (hook.maxSeconds && timeout && timeout.value > hook.maxSeconds)
      file.text = replace(file.text, timeout, String(hook.maxSeconds));
  }
  if (statusLine && !nodeAt(file.text, ["statusLine"]))
    file.add([], { type: "command", command: STATUS_COMMAND }, "statusLine");
  return { text: file.text, originals: file.originals };
}

/** The settings without what `addEntries` added, or `undefined` if the file was peaks' alone. */
export function removeEntries(
  id: HostId,
  before: string,
  originals: Originals,
): string | undefined {
  requireSettings(id, before);
  let text = before;
  for (const hook of hosts[id].hooks) {
    for (const path of ownHooks(id, text, hook).reverse()) text = prune(text, path, originals);
  }
  if (nodeAt(text, ["statusLine", "command"])?.value === STATUS_COMMAND)
    text = prune(text, ["statusLine"], originals);
  if (text === before) return text;
  for (const key of Object.keys(hosts[id].preamble ?? {})) {
    const wasThere = key in originals ? originals[key] : nodeAt(text, ["hooks"]);
    if (!wasThere) text = prune(text, [key], originals);
  }
  return emptied(text, originals);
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
  return !allPlaces(ctx).some(({ root, global }) =>
    hasOtherStatusLine(
      orAbsent(() => readText(root, global ? settings : statusLine.personal)) ?? "",
    ),
  );
}

export function addHooks(ctx: Context, draft: Draft, id: HostId): void {
  const path = hosts[id].settings;
  const added = addEntries(id, draft.read(path), wantsStatusLine(ctx, id));
  const originals = { ...readOriginals(draft.root, id), ...added.originals };
  if (Object.keys(originals).length > 0)
    draft.write(receiptPath(id), formatJson({ version: FORMAT_VERSION, originals }));
  draft.write(path, added.text);
}

export function removeHooks(draft: Draft, id: HostId): void {
  const path = hosts[id].settings;
  const before = draft.read(path);
  draft.write(path, before && removeEntries(id, before, readOriginals(draft.root, id)));
  draft.write(receiptPath(id), undefined);
}
