import { languageOf } from "./languages.js";
import { extensionOf, parentOf } from "./paths.js";
import { fileRole, folderRoles, type Role } from "./roles.js";

export interface File {
  path: string;
  folder: string;
  name: string;
  extension: string;
  role: Role;
  /** How many files it stands for: itself, and any that were folded into it. */
  count: number;
}

export function countFiles(files: readonly File[]): number {
  return files.reduce((sum, { count }) => sum + count, 0);
}

/**
 * The files at these paths, without those that no scan looks at. Given `telling`, a program file
 * whose name does not match it is folded into the first such file of its folder and extension.
 */
export function describeFiles(paths: readonly string[], telling?: RegExp): File[] {
  const files: File[] = [];
  const folderRole = folderRoles();
  const firsts = new Map<string, File>();
  let [folder, prefix] = ["", ""];
  let inherited: Role = "source";
  paths.forEach((path) => {
    // A folder's files come together, so its role is worked out about once.
    if (!path.startsWith(prefix) || path.includes("/", prefix.length)) {
      folder = parentOf(path);
      prefix = folder && `${folder}/`;
      inherited = folderRole(folder);
      firsts.clear();
    }
    const name = path.slice(prefix.length);
    const role = fileRole(name, inherited);
    if (role === "skipped") return;
    const extension = extensionOf(name);
    const folds = telling && role === inherited && languageOf.has(extension) && !telling.test(name);
    const first = folds && firsts.get(extension);
    if (first) {
      first.count++;
      return;
    }
    const file = { path, folder, name, extension, role, count: 1 };
    files.push(file);
    if (folds) firsts.set(extension, file);
  });
  return files;
}
