import type { Repo } from "@peaks/git";
import { leading, tally } from "../lists.js";
import { listProject } from "./list.js";
import { extensionOf, languageOf, pathIn } from "./paths.js";
import { entryFolder, entryName, type FileRole, fileRole, folderRoles } from "./roles.js";

export interface File {
  path: string;
  folder: string;
  name: string;
  extension: string;
  role: FileRole;
  /** Whether a server may be set up in it, going by its path. */
  isEntry: boolean;
  /** The names of like files in its folder that it stands for: `b.ts` and `c.ts` for `a.ts`. */
  folded: string[];
}

export function countFiles(files: readonly File[]): number {
  return files.reduce((sum, { folded }) => sum + 1 + folded.length, 0);
}

/** A file's own name, and those of the files that were folded into it. */
export function namesOf({ name, folded }: File): string[] {
  return [name, ...folded];
}

export function pathsOf(file: File): string[] {
  return namesOf(file).map((name) => pathIn(file.folder, name));
}

/** The languages of some program files, the commonest first, down to a share of its files. */
export function languagesIn(code: readonly File[], share = 0): string[] {
  const sizes = tally(code.map((file) => [languageOf.get(file.extension), 1 + file.folded.length]));
  return leading(sizes, share);
}

/** A stylesheet, page or picture. Names such as `README.md` do not match, as scans look for them. */
const asset = /^[a-z].*\.(?:p?css|less|s[ac]ss|mdx?|svg|png|jpg)$/;

/** Whether a file can stand for the others of its extension and role in its folder. */
function isBulk({ name, extension, role, isEntry }: File, inherited: FileRole): boolean {
  if (isEntry || (role !== inherited && role !== "test")) return false;
  return languageOf.has(extension) || (role === "source" && asset.test(name));
}

function addFolder(files: File[], folder: string, inherited: FileRole, names: string[]): void {
  const firsts = new Map<string, File>();
  const holdsEntries = entryFolder.test(folder);
  names.forEach((name) => {
    const role = fileRole(name, inherited);
    if (role === "skipped") return;
    const extension = extensionOf(name);
    const isEntry = holdsEntries || entryName.test(name);
    const kind = role === inherited ? extension : `${role} ${extension}`;
    if (!isEntry && firsts.get(kind)?.folded.push(name)) return;
    const path = pathIn(folder, name);
    const file = { path, folder, name, extension, role, isEntry, folded: [] };
    files.push(file);
    if (isBulk(file, inherited)) firsts.set(kind, file);
  });
}

/**
 * A project's files, without those that no scan looks at. A program file or an asset
 * that is no entry is folded into the first such file of its folder, extension and role.
 */
export function projectFiles(repo: Repo, uncommitted?: readonly string[]): File[] {
  const folderRole = folderRoles();
  const files: File[] = [];
  for (const [folder, names] of listProject(repo, folderRole, uncommitted))
    addFolder(files, folder, folderRole(folder), names);
  return files;
}
