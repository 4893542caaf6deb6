import { resolve } from "node:path";
import { openRequests } from "@peaks/requests";
import { exists, findRoot } from "@peaks/runtime-fs";
import { oneLine } from "@peaks/text";
import type { Call } from "./window.js";

const FOLDER = /(?:(?:^|[;&|] *)cd |--project[ =])(?:"([^"]*)"|'([^']*)'|([^\s;&|]+))/g;

/** The project that a shell line runs peaks in, unless only a shell could tell. */
function projectRunIn({ ctx, payload }: Call, line: string): string | undefined {
  const { workdir, dir_path } = payload.tool_input ?? {};
  const folders = [...line.matchAll(FOLDER)].map((match) => match.slice(1).join(""));
  const folder = resolve(payload.cwd ?? ctx.root, workdir ?? dir_path ?? ".", ...folders);
  return exists(folder, ".") ? findRoot(folder) : undefined;
}

/**
 * What a shell line with `--confirm` would approve that weakens a proof. That is only what a refusal has
 * named, but a line that runs peaks twice can get the refusal and answer it in one go.
 */
export function weakeningIn(call: Call, line: string): string | undefined {
  const root = projectRunIn(call, line);
  const calls = line.match(/\bpeaks\S{0,9} +(advance|request|slice|work|workflow)\b/g) ?? [];
  const questions = (root ? openRequests(root) : [])
    .flatMap(({ state }) => state.questions)
    .flatMap(({ about, question }) => (about === "step" ? [] : question));
  if (questions.length > 0)
    return `This approves a weaker proof. ${oneLine(questions.join(" ")).slice(0, 600)}`;
  const mayRepeat = calls.length > 1 || /(^|[;&|\n]) *(for|while|until) /.test(line);
  return !root || mayRepeat ? "This may approve a weaker proof." : undefined;
}
