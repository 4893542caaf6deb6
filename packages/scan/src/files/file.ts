import type { Repo } from "@peaks/git";
import { languageOf } from "./languages.js";
import { listProject } from "./list.js";
import { extensionOf, pathIn } from "./paths.js";
import { entryFolder, entryName, fileRole, folderRoles, type Role } from "./roles.js";

export interface File {
  path: string;
  folder: string;
  name: string;
  extension: string;
  role: Role;
  /** Whether a server may be set up in it, going by its path. */
  isEntry: boolean;
  /** Its own path, and those of the files that were folded into it. */
  paths: string[];
}

export function countFiles(files: readonly File[]): number {
  return files.reduce((sum, { paths }) => sum + paths.length, 0);
}

function describeFolder(folder: string, inherited: Role, names: string[], fold: boolean): File[] {
  const files: File[] = [];
  const firsts = new Map<string, File>();
  const holdsEntries = entryFolder.test(folder);
  names.forEach((name) => {
    const role = fileRole(name, inherited);
    if (role === "skipped") return;
    const path = pathIn(folder, name);
    const extension = extensionOf(name);
    const isEntry = holdsEntries || entryName.test(name);
    const folds = fold && !isEntry && role === inherited && languageOf.has(extension);
    const first = folds && firsts.get(extension);
    if (first) {
      first.paths.push(path);
      return;
    }
    const file = { path, folder, name, extension, role, isEntry, paths: [path] };
    files.push(file);
    if (folds) firsts.set(extension, file);
  });
  return files;
}

/**
 * A project's files, without those that no scan looks at. With `fold`, a program file that is no
 * entry is folded into the first such file of its folder and extension.
 */
export function projectFiles(repo: Repo, fold: boolean): File[] {
  const folderRole = folderRoles();
  return [...listProject(repo, folderRole)].flatMap(([folder, names]) =>
    describeFolder(folder, folderRole(folder), names, fold),
  );
}
