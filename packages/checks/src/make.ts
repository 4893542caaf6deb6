import type { ProjectFiles } from "./files.js";

function makefile(files: ProjectFiles): string {
  return (["GNUmakefile", "makefile", "Makefile"].map(files.read).find(Boolean) ?? "").replaceAll(
    "\r",
    "",
  );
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
