import { resolve } from "node:path";
import type { Context } from "@peaks/runtime-fs";
import { attempt, PeaksError, readText, relativePath, resolveInside } from "@peaks/runtime-fs";
import { splitFrontmatter } from "@peaks/text";
import { checkouts, isPrivate, workflowFolders } from "./places.js";

export interface Document {
  path: string;
  /** Without any frontmatter. */
  text: string;
}

/** Whether a file, with its links followed, is a document or a log in a checkout's workflow folder. */
function isShown(checkout: string, file: string): boolean {
  const real = attempt(() => resolveInside(checkout, file));
  if (real instanceof PeaksError) return false;
  const path = relativePath(checkout, real);
  const inWorkflow = workflowFolders.some((folder) => path.startsWith(`${folder}/`));
  return inWorkflow && !isPrivate(path) && /\.(md|log)$/i.test(path);
}

/** A workflow document or a check's log. Any other path is `OUTSIDE_WORKFLOW`. */
export function readDocument({ root }: Context, path: string): Document {
  if (!checkouts(root).some((checkout) => isShown(checkout, resolve(root, path)))) {
    throw new PeaksError("OUTSIDE_WORKFLOW", `${path} is not a document in a workflow folder.`);
  }
  const text = readText(root, path);
  if (text === undefined) throw new PeaksError("FILE_NOT_FOUND", `There is no file ${path}.`);
  return { path, text: /\.log$/i.test(path) ? text : splitFrontmatter(text).body };
}
