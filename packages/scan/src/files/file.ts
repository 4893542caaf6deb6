import { extensionOf, parentOf } from "./paths.js";
import { fileRole, folderRole, type Role } from "./roles.js";

export interface File {
  path: string;
  folder: string;
  name: string;
  extension: string;
  role: Role;
}

/** The files at these paths, without those that no scan looks at. */
export function describeFiles(paths: readonly string[]): File[] {
  const files: File[] = [];
  let folder = "";
  let inherited: Role = "source";
  paths.forEach((path) => {
    const slash = path.lastIndexOf("/");
    // A folder's files come together, so its role is worked out about once.
    if (Math.max(0, slash) !== folder.length || !path.startsWith(folder)) {
      folder = parentOf(path);
      inherited = folderRole(folder);
    }
    const name = path.slice(slash + 1);
    const role = fileRole(name, inherited);
    if (role !== "skipped") files.push({ path, folder, name, extension: extensionOf(name), role });
  });
  return files;
}
