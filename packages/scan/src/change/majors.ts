import { attempt, PeaksError, readText } from "@peaks/runtime-fs";
import { pathIn, upFrom } from "../files/paths.js";
import { majorOf, pinsMajor } from "../libraries/ranges.js";
import { parsePackageJson } from "../manifests/json.js";
import type { Manifest } from "../manifests/manifest.js";

function packageJsonIn(root: string, folder: string): Manifest[] {
  const path = pathIn(folder, "package.json");
  const declared = attempt(() => parsePackageJson(path, readText(root, path) ?? "{}"));
  return declared instanceof PeaksError ? [] : [{ ...declared, path, ecosystem: "npm" }];
}

type MajorAt = (folder: string, name: string) => Promise<number | null>;

/** Tells which major of an npm package the code in a folder gets: its nearest manifest's. */
export function majorFinder(root: string): MajorAt {
  const known = new Map<string, Manifest[]>();
  const manifestsIn = (folder: string): Manifest[] => {
    if (!known.has(folder)) known.set(folder, packageJsonIn(root, folder));
    return known.get(folder) ?? [];
  };
  return async (folder, name) => {
    const manifests = upFrom(folder).flatMap(manifestsIn);
    for (const manifest of manifests) {
      // A peer range lists every major that works, and the one under development is the one in use.
      const declared = manifest.dependencies.filter((dependency) => dependency.name === name);
      const dependency = declared.find(({ scope }) => scope !== "peerDependencies") ?? declared[0];
      if (!dependency) continue;
      if (pinsMajor(dependency.version)) return majorOf(dependency.version);
      // The workspace parsers take longer to load than most changes take to read.
      const { Versions } = await import("../libraries/versions.js");
      return new Versions(root, manifests).resolve(manifest, dependency).major;
    }
    return null;
  };
}
