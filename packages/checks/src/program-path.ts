import { fileURLToPath } from "node:url";

/**
 * The path of one of the two programs that the build puts in `dist/`. This file is one folder below
 * the package both as source and when built, and so is a bundle that holds it.
 */
export function programPath(name: "supervisor" | "tap"): string {
  return fileURLToPath(new URL(`../dist/${name}.cjs`, import.meta.url));
}
