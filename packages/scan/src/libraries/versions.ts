import { attempt, exists, PeaksError, readText } from "@peaks/runtime-fs";
import { parseYaml } from "@peaks/runtime-fs/yaml";
import { redact } from "@peaks/text";
import * as v from "valibot";
import { parentOf, pathIn, upFrom } from "../files/paths.js";
import type { Catalogs, Dependency, Manifest } from "../manifests/manifest.js";
import { CatalogFields, catalogsOf } from "../manifests/manifest.js";
import { readManifest } from "../manifests/read.js";
import { majorOf, pinsMajor } from "./majors.js";

export interface ResolvedVersion {
  version: string;
  /** `null` when neither the range nor an installed copy tells. */
  major: number | null;
}

const WorkspaceYaml = v.nullish(CatalogFields, {});

function readCatalogs(root: string, path: string): Catalogs {
  const text = readText(root, path) ?? "";
  return catalogsOf(parseYaml(path, WorkspaceYaml, text, { values: "keywords" }));
}

/** Resolves the versions that manifests give by reference. It reads each workspace file once. */
export class Versions {
  readonly warnings: string[] = [];
  readonly #root: string;
  readonly #manifests: readonly Manifest[];
  readonly #catalogs = new Map<string, Catalogs[]>();

  /** `manifests` are those that `catalog:` and `workspace:` versions may point into. */
  constructor(root: string, manifests: readonly Manifest[]) {
    this.#root = root;
    this.#manifests = manifests;
  }

  /** What the manifests and workspace files in this folder declare for its members. */
  #catalogsAt(folder: string): Catalogs[] {
    const known = this.#catalogs.get(folder);
    if (known) return known;
    const found = this.#manifests.flatMap(({ path, catalogs }) =>
      parentOf(path) === folder ? [catalogs ?? {}] : [],
    );
    for (const name of ["pnpm-workspace.yaml", ".yarnrc.yml"]) {
      const path = pathIn(folder, name);
      const read = exists(this.#root, path) && attempt(() => readCatalogs(this.#root, path));
      if (read instanceof PeaksError) this.warnings.push(read.message);
      else if (read) found.push(read);
    }
    this.#catalogs.set(folder, found);
    return found;
  }

  #declared({ path }: Manifest, { name, version }: Dependency): string | undefined {
    if (version.startsWith("catalog:")) {
      const catalog = version.slice("catalog:".length).trim() || "default";
      return upFrom(parentOf(path))
        .flatMap((folder) => this.#catalogsAt(folder))
        .map((catalogs) => catalogs[catalog]?.[name])
        .find(Boolean);
    }
    if (!version.startsWith("workspace:") && version !== "*") return version;
    const member = this.#manifests.find((manifest) => manifest.name === name);
    return member?.version ?? version.replace("workspace:", "");
  }

  #installed({ path, ecosystem }: Manifest, name: string): string | undefined {
    if (ecosystem !== "npm") return undefined;
    const copy = upFrom(parentOf(path))
      .map((folder) => pathIn(folder, `node_modules/${name}/package.json`))
      .find((candidate) => exists(this.#root, candidate));
    return copy && readManifest(this.#root, copy, []).version;
  }

  resolve(manifest: Manifest, dependency: Dependency): ResolvedVersion {
    const declared = this.#declared(manifest, dependency);
    if (!declared)
      this.warnings.push(`No catalog has the ${dependency.name} that ${manifest.path} names.`);
    const version = declared ?? dependency.version;
    // A range that spans majors says less than the copy that is installed.
    const installed = pinsMajor(version) ? undefined : this.#installed(manifest, dependency.name);
    return { version: redact(version), major: majorOf(installed ?? version) };
  }
}
