import type { Change } from "@peaks/gates";
import { notesForFiles } from "@peaks/scan";
import { cut } from "@peaks/text";

const NOTES_SHOWN = 4;

/** What a reviewer should know about the majors that the changed files import. */
export async function reviewNotes(root: string, changes: readonly Change[]): Promise<string[]> {
  const paths = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
  const { items, omitted } = cut(await notesForFiles(root, paths), NOTES_SHOWN);
  return omitted > 0 ? [...items, `\`peaks scan libraries\` has ${omitted} more.`] : items;
}
