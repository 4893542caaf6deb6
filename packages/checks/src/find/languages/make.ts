import { present } from "@peaks/text";
import type { Commands } from "../check.js";
import type { ProjectFiles } from "../files.js";
import { inCi, type Place, rewrites } from "../language.js";

export const makefiles: string[] = ["GNUmakefile", "makefile", "Makefile"];

function makefile(files: ProjectFiles): string {
  return (makefiles.map(files.read).find(Boolean) ?? "").replaceAll("\r", "");
}

/** The lines of a Makefile's rule for `target`, if it has one. */
export function makeRule(files: ProjectFiles, target: string): string | undefined {
  const rules = makefile(files).match(/^[^\s#:=][^:=\n]*:(?!=).*(?:\n\t.*)*/gm);
  return rules?.find((rule) => rule.split(":")[0]?.split(/\s+/).includes(target));
}

/** The lines of a Makefile that set a variable. */
export function makeVariable(files: ProjectFiles, name: string): string | undefined {
  const assignment = new RegExp(`^(?:(?:export|override) +)?${name}[ \\t]*[:?+!]*=.*`, "gm");
  return makefile(files).match(assignment)?.join("\n");
}

/** Whether the CI runs a rule that does nothing but check. */
export function isRunByCi({ files, ci }: Place, command: string): boolean {
  const rule = ci.includes(command) && makeRule(files, command.slice("make ".length));
  return !!rule && !rewrites(rule) && !/\b(install|sync|curl|docker)\b/.test(rule);
}

/** `make test`, and the checking rules that the CI runs. */
export function makeChecks(place: Place): Commands {
  const run = (targets: RegExp): string[] =>
    inCi(place, targets).filter((command) => isRunByCi(place, command));
  return {
    typecheck: run(/^make (type-?check|check-types|mypy|pyright)$/),
    lint: run(/^make (lint|lint-check|check-lint)$/),
    format: run(/^make ((fmt|format)-?check|check-?(fmt|format))$/),
    test: present(makeRule(place.files, "test") && "make test"),
  };
}
