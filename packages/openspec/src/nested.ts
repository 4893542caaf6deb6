import { exists, listFolders } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { filesLike } from "./change.js";
import { METADATA, paths } from "./paths.js";
import { customSchema } from "./settings.js";

function isChange(root: string, folder: string): boolean {
  const marks = [METADATA, "proposal.md", "tasks.md", "design.md"];
  if (marks.some((name) => exists(root, `${folder}/${name}`))) return true;
  const outputs = customSchema(root, folder)?.outputs ?? [];
  return filesLike(root, folder, ["specs/**", ...outputs]).length > 0;
}

function changesAt(root: string, folder: string): string[] {
  if (isChange(root, folder)) return [folder];
  return listFolders(root, folder)
    .filter((name) => !name.startsWith("."))
    .flatMap((name) => changesAt(root, `${folder}/${name}`));
}

/** What is wrong with a folder that only groups changes, as `mobile` does for `mobile/login`. */
export function nestingFault(root: string, folder: string): string | undefined {
  const nested = changesAt(root, folder).filter((found) => found !== folder);
  if (nested.length === 0) return undefined;
  return `This is no change, but a folder that holds ${nameSome(nested)}. Move each change directly under ${paths.changes}/.`;
}
