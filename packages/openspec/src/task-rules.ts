import { parseLines, splitFrontmatter } from "@peaks/text";
import { repeats } from "./delta-rules.js";
import type { Finding } from "./issue.js";
import { warning } from "./issue.js";
import { blocks, specLines } from "./outline.js";
import { parseTask } from "./tasks.js";

// OpenSpec's task rules look inside code fences too, so these read each line as typed.

/** A plain list in `tasks.md` looks like work, but counts as none. */
export function checkCheckboxes(document: string): Finding[] {
  if (specLines(document).some(({ raw }) => parseTask(raw))) return [];
  const lines = parseLines(splitFrontmatter(document).body);
  if (!lines.some(({ text }) => /^ {0,3}(?:[-*+]|\d{1,9}[.)])\s+\S/.test(text))) return [];
  return [warning('No line is a checkbox. Write each task as "- [ ] 1.1 Text".')];
}

export function checkNumbering(document: string): Finding[] {
  const lines = specLines(document).map((line) => ({ ...line, text: line.raw }));
  const tasks = blocks(lines, /^ {0,3}##(?:[ \t]|$)/).flatMap(({ head, body }) => {
    const group = /^ *##[ \t]+(\d+)\.(?:[ \t]|$)/.exec(head.text)?.[1];
    if (group === undefined) return [];
    return body.flatMap(({ text, number }) => {
      const name = /^\d+(?:\.\d+)+[a-z]*(?=\s|$)/i.exec(parseTask(text)?.text ?? "")?.[0];
      return name ? { name, line: number, group } : [];
    });
  });
  return [
    ...tasks
      .filter(({ name, group }) => Number.parseInt(name, 10) !== Number(group))
      .map(({ name, line, group }) => warning(`Task ${name} is under section ${group}.`, line)),
    ...repeats(tasks).map(({ name, line }) => warning(`Task number ${name} is used twice.`, line)),
  ];
}
