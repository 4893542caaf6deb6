import type { Files } from "./project.js";

/**
 * The files of a work group. Each WD is its status, then its dependencies, parted by spaces:
 * `WD-01` (to be COMPLETE), or `type:ref` with an optional `:state`.
 */
export function workGroup(group: string, wds: Record<string, string>): Files {
  const dependency = (word: string): string => {
    const [type, ref, state] = word.includes(":") ? word.split(":") : ["wd", word, "COMPLETE"];
    return `  - { type: ${type}, ref: "${ref}"${state ? `, required_state: ${state}` : ""} }\n`;
  };
  const files = Object.entries(wds).map(([id, words]) => {
    const [status, ...deps] = words.split(" ");
    const header = `id: ${id}\ntitle: Title of ${id}\ngroup: ${group}\nstatus: ${status}\ndomains: [io]\n`;
    const body = `## Summary\n\nDo ${id}.\n\n## Acceptance Criteria\n\n- ${id} works\n`;
    const text = `---\n${header}artifact_deps:\n${deps.map(dependency).join("")}---\n\n${body}`;
    return [`.work/${group}/${id}.md`, text];
  });
  const charter = `---\ngroup: ${group}\ngoal: The goal of ${group}\nstatus: active\n---\n`;
  return { [`.work/${group}/work.md`]: charter, ...Object.fromEntries(files) };
}
