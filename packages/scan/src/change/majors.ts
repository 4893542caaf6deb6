import { exists } from "@peaks/runtime-fs";
import { parentOf, pathIn, upFrom } from "../files/paths.js";
import { Versions } from "../libraries/versions.js";
import { unique } from "../lists.js";
import { readManifest } from "../manifests/read.js";

type MajorOf = (folder: string, name: string) => number | null;

/** Tells which major of an npm package the code in one of `folders` gets: its nearest manifest's. */
export function majorsAt(root: string, folders: readonly string[]): MajorOf {
  const manifests = unique(folders.flatMap(upFrom))
    .map((folder) => pathIn(folder, "package.json"))
    .filter((path) => exists(root, path))
    .map((path) => readManifest(root, path, []));
  const byFolder = new Map(manifests.map((manifest) => [parentOf(manifest.path), manifest]));
  const versions = new Versions(root, manifests);
  return (folder, name) => {
    for (const manifest of upFrom(folder).flatMap((above) => byFolder.get(above) ?? [])) {
      // A peer range lists every major that works, and the one under development is the one in use.
      const declared = manifest.dependencies.filter((dependency) => dependency.name === name);
      const dependency = declared.find(({ scope }) => scope !== "peerDependencies") ?? declared[0];
      if (dependency) return versions.resolve(manifest, dependency).major;
    }
    return null;
  };
}
