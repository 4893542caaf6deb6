import { orAbsent, readListed } from "@peaks/runtime-fs";

/** A source file's text, or `undefined` if it is unreadable or over 5 MB. */
export function readSource(root: string, path: string): string | undefined {
  return orAbsent(() => readListed(root, path))?.toString();
}

/** JavaScript or a stylesheet without its comments. Quoted text and bare URLs stay as they are. */
export function withoutComments(code: string): string {
  return code.replace(
    /("[^"\n]*"|'[^'\n]*'|`[^`]*`|:\/\/)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g,
    (_, kept: string | undefined) => kept ?? " ",
  );
}

/** The npm packages that a piece of JavaScript imports or requires. */
export function importedPackages(code: string): Set<string> {
  const imports = code.matchAll(
    /\b(?:from|import|(?:import|require)\s*\()\s*["']((?:@[\w.-]+\/)?\w[\w.-]*)["'/]/g,
  );
  return new Set(Array.from(imports, ([, name = ""]) => name));
}
