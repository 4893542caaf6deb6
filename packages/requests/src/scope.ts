import { statements } from "@peaks/gates/documents";
import { relativePath } from "@peaks/runtime-fs";
import { plain } from "@peaks/text";
import type { Request } from "./request.js";

/** The paths, folders and globs under the plan's `## Scope`. */
export function scopeOf(root: string, { evidence }: Request): string[] {
  const items = statements(evidence.find(({ spec }) => spec.id === "plan")?.lines ?? [], "scope");
  return items
    .flatMap((item) => [item, ...(item.match(/`[^`]+`/g) ?? []), ...item.split(/[\s,，;:：()]+/)])
    .map((word) =>
      word.includes("/*") ? word.replaceAll("`", "") : plain(word).replace(/\.$/, ""),
    )
    .filter((word) => /[./]/.test(word) || items.includes(word))
    .map((word) => relativePath(root, word));
}
