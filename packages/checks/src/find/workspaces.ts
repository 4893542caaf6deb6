import { posix } from "node:path";
import { orAbsent } from "@peaks/runtime-fs";
import * as v from "valibot";
import { isIn } from "./check.js";
import { type ProjectFiles, within } from "./files.js";
import { readManifest } from "./languages/package-json.js";
import { fromYaml } from "./yaml-files.js";

const globs = v.fallback(v.array(v.string()), []);
const PnpmWorkspace = v.fallback(v.object({ packages: globs }), { packages: [] });

function goWorkMembers(files: ProjectFiles): string[] {
  const text = files.read("go.work") ?? "";
  return text.replace(/\/\/.*/g, "").match(/(?<=\s)\.\/\S+/g) ?? [];
}

function uvMembers(files: ProjectFiles): string[] {
  const list = /^\[tool\.uv\.workspace\][^[]*?members *= *\[([^\]]*)/m;
  return list.exec(files.read("pyproject.toml") ?? "")?.[1]?.match(/[^\s"',]+/g) ?? [];
}

/** The folder of the workspace that each of these folders is a member of, by the workspaces' own globs. */
export async function findMembers(
  files: ProjectFiles,
  folders: readonly string[],
): Promise<Map<string, string>> {
  const members = new Map<string, string>();
  if (folders.length < 2) return members;
  const lists = folders
    .map((folder) => posix.join(folder, "pnpm-workspace.yaml"))
    .filter(files.has);
  const cache = { name: "workspaces.v1", schema: globs };
  const extract = (data: unknown): string[] => v.parse(PnpmWorkspace, data).packages;
  const listed = await fromYaml(files, cache, lists, extract);
  for (const top of folders) {
    const inner = folders.filter((folder) => folder !== top && isIn(top, folder));
    if (inner.length === 0) continue;
    const own = within(files, top);
    const patterns = [
      ...(listed[lists.indexOf(own.pathOf("pnpm-workspace.yaml"))] ?? []),
      ...(orAbsent(() => readManifest(own))?.workspaces ?? []),
      ...goWorkMembers(own),
      ...uvMembers(own),
    ].map((glob) => glob.replace(/^(!?)\.\//, "$1").replace(/\/$/, ""));
    const wanted = patterns.filter((glob) => glob && !glob.startsWith("!"));
    if (wanted.length === 0) continue;
    const { default: picomatch } = await import("picomatch");
    const ignore = patterns.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
    const matches = picomatch(wanted, { ignore });
    for (const folder of inner)
      if (matches(posix.relative(`/${top}`, `/${folder}`))) members.set(folder, top);
  }
  return members;
}
