import { askGit, type Repo } from "@peaks/git";
import {
  type Context,
  ensureLines,
  findWorkTree,
  layout,
  listFiles,
  listFolders,
  PeaksError,
  readJson,
  readText,
} from "@peaks/runtime-fs";
import { reserveIds } from "@peaks/sync";
import * as v from "valibot";
import { findFeatures } from "../features.js";
import type { NewDefinition } from "../format/definition.js";
import { idsOf, parseWdId, wdIdOf, wdNumber } from "../format/terms.js";
import { analyze } from "../graph.js";
import type { Group } from "../group.js";
import { type Place, peek, WORKTREES } from "../place.js";
import { READINESS_FILE } from "../read.js";
import { manifestIds } from "../resolve.js";
import { asksRemote, type Team } from "../team.js";
import type { Draft } from "./draft.js";

const Issued = v.object({ ids: v.array(v.string()) });
const issuedPath = ({ dir }: Place): string => `${dir}/_ids.txt`;

/** Notes ids for good, so that one is not given out again after its file is deleted. */
export function recordIds(place: Place, added: readonly string[]): void {
  ensureLines(place.root, issuedPath(place), added);
}

/** The names of the WDs that other branches have added, those of the remotes too. */
function namesOnBranches(repo: Repo, { dir }: Place): string {
  const added = ["log", "--format=", "--name-only", "--no-renames", "--diff-filter=A"];
  const others = ["--branches", "--remotes", "--not", "HEAD", "--", `:(literal)${dir}`];
  return (
    (findWorkTree(repo.root) && askGit(repo, [...added, ...others])?.replaceAll(dir, "")) || ""
  );
}

function namesUnder(root: string, dir: string, depth: number): string[] {
  const folders = depth > 0 ? listFolders(root, dir) : [];
  const below = folders.flatMap((name) => namesUnder(root, `${dir}/${name}`, depth - 1));
  return [...listFiles(root, dir), ...below];
}

/** Every id that peaks gave out in a group, or that anything still refers to. */
function usedIds({ env }: Context, group: Group): string[] {
  const { root, dir, slug, wds } = group;
  const mentions = [
    ...namesUnder(root, dir, 2),
    ...namesUnder(root, `${layout.work}/_archive/${slug}`, 2),
    ...listFolders(root, WORKTREES).filter((name) => name.startsWith(`${slug}--`)),
    ...wds.flatMap(({ id, needs }) => [id, ...needs]),
    readText(root, issuedPath(group)),
    ...(readJson(root, `${dir}/_ids.json`, Issued)?.ids ?? []),
    namesOnBranches({ root, env }, group),
    peek(root, `${dir}/.orchestrator/queue.txt`),
    ...(peek(root, `${dir}/${READINESS_FILE}`)?.match(/"id": ?"WD-\w+/g) ?? []),
  ].join("\n");
  const mentioned = (mentions.match(/\bwd-\d+[a-z]?\b/gi) ?? []).flatMap((id) => wdIdOf(id) ?? []);
  return [...manifestIds(group), ...findFeatures(group).ids, ...mentioned];
}

/**
 * Gives drafts their ids, and refuses them all, naming every cause, if the graph would be unsound.
 * The WDs in `redone` are about to be replaced, so their ids are free.
 */
export async function placeDrafts(
  ctx: Context,
  whole: Group,
  drafts: Draft[],
  team: Team,
  redone?: Set<string>,
): Promise<NewDefinition[]> {
  const group = { ...whole, wds: whole.wds.filter(({ id }) => !redone?.has(id)) };
  const known = usedIds(ctx, group);
  const place = (taken: string[]): NewDefinition[] =>
    numbered(group, drafts, new Set([...known, ...taken].filter((id) => !redone?.has(id))));
  return asksRemote(ctx, team) ? reserveIds(ctx, group.slug, team.retry, place) : place([]);
}

function numbered(group: Group, drafts: Draft[], used: ReadonlySet<string>): NewDefinition[] {
  const chosen = drafts.flatMap(({ id }) => (id ? parseWdId(id) : []));
  // A new id comes after every used one, and steps over those that the drafts chose.
  let last = [...used].reduce((highest, id) => Math.max(highest, wdNumber(id)), 0);
  const skipped = new Set(chosen.map(wdNumber));
  const nextId = (): string => {
    do last++;
    while (skipped.has(last));
    return `WD-${String(last).padStart(2, "0")}`;
  };
  const named = drafts.map(({ id, ...draft }) => ({ ...draft, id: id ? parseWdId(id) : nextId() }));
  const resolve = (need: string): string[] => {
    const titled = [named, group.wds]
      .map((wds) => wds.filter(({ title }) => title.toLowerCase() === need.toLowerCase()))
      .find((matches) => matches.length > 0);
    return titled?.map(({ id }) => id) ?? need.split(",").map((id) => wdIdOf(id) ?? id);
  };
  const placed = named.map((draft) => ({
    ...draft,
    needs: [...new Set(draft.needs.flatMap((need) => wdIdOf(need) ?? resolve(need.trim())))],
  }));
  const added = new Set(idsOf(placed));
  const faults = analyze([...group.wds, ...placed]).faults;
  const causes = [
    ...chosen.filter((id) => used.has(id)).map((id) => `${id} has been used before`),
    ...faults.filter(({ ids }) => ids.some((id) => added.has(id))).map(({ message }) => message),
  ];
  if (causes.length === 0) return placed;
  const message = `Nothing was added: ${causes.join("; ")}.`;
  throw new PeaksError("INVALID_GROUP", message, { data: { causes } });
}
