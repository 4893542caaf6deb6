import type { Commands } from "./check.js";
import type { ProjectFiles } from "./files.js";

/** A folder that may be a project. */
export interface Place {
  folder: string;
  files: ProjectFiles;
  /** The simple commands that the repository's CI runs in it. */
  ci: string[];
}

/** How the checks of one language are found. */
export interface Language {
  name: string;
  /** A folder with one of these files is a project. */
  manifests: string[];
  /** The extensions of its source files. */
  extensions: string[];
  checks(place: Place): Commands;
  /** What other projects import it as, and the names that it says it needs. */
  links?(files: ProjectFiles): { names: string[]; needs: string[] };
  /** The command that installs what its lockfile names, if it has one. */
  setup?(files: ProjectFiles): string | undefined;
}

const rewriting =
  /(^|\s)--(fix|fix-only|write|apply|apply-unsafe|in-place)(\s|$|[;)"'])|\b(prettier|gofmt|goimports|gofumpt)\b[^&|;\n]* -l?w\b/;

/** Whether a command changes files, as `eslint --fix` does, which no check may. */
export function rewrites(command: string): boolean {
  return rewriting.test(command);
}

/** The CI's commands that match, and that can run anywhere as they stand. */
export function inCi({ ci }: Pick<Place, "ci">, pattern: RegExp): string[] {
  return ci.filter(
    (command) => pattern.test(command) && !/[$`|<>;]/.test(command) && !rewrites(command),
  );
}

/** The `setup` of a language that has one lockfile. */
export function ifLocked(lockfile: string, command: string): Language["setup"] {
  return (files) => (files.has(lockfile) ? command : undefined);
}
