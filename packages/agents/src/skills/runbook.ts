import { PeaksError, type Report } from "@peaks/runtime-fs";
import { action, parseHeading, parseLines } from "@peaks/text";
import { parse } from "shell-quote";
import { shippedSkills } from "./files.js";

/** Stands in for each `<placeholder>` and `$VARIABLE`. It is a valid id, number and text. */
export const PLACEHOLDER = "0";

/** The `peaks` commands in a document's code blocks and code spans. */
export function commandLines(document: string): { line: number; text: string }[] {
  return parseLines(document).flatMap(({ number, raw, text, fenced }) => {
    const code = fenced ? [raw.trim()] : text.split("`").filter((_, index) => index % 2 === 1);
    return code
      .filter((each) => each.startsWith("peaks "))
      .map((each) => ({ line: number, text: each }));
  });
}

/** The arguments that a shell would hand to peaks: those before any redirection, pipe or comment. */
export function argumentsOf(text: string): string[] {
  const filled = text.replace(/<\w[^<>]{0,200}>/g, PLACEHOLDER);
  const words: string[] = [];
  for (const word of parse(filled, () => PLACEHOLDER).slice(1)) {
    if (typeof word === "string") words.push(word);
    else if ("pattern" in word) words.push(word.pattern);
    else break;
  }
  return words;
}

export interface Runbook {
  skill: string;
  /** `script` is `commands` with the comments that say what to do between them. */
  sections: { title: string; commands: string[]; script: string[] }[];
}

/** A shipped skill's commands in order, by heading: from its runbook if it has one, else its text. */
export function runbook({ source, skill }: { source: string; skill: string }): Report<Runbook> {
  const skills = shippedSkills(source);
  const files = skills.find(({ name }) => name === skill)?.files;
  if (!files) {
    const names = skills.map(({ name }) => name).join(", ");
    throw new PeaksError("SKILL_NOT_FOUND", `There is no skill ${skill}. There are ${names}.`, {
      nextActions: [action("peaks skill runbook peaks-solo")],
    });
  }
  const document = files.get("references/runbook.md") ?? files.get("SKILL.md") ?? "";
  const commands = commandLines(document);
  const sections: Runbook["sections"] = [];
  for (const line of parseLines(document)) {
    const heading = parseHeading(line);
    if (heading) sections.push({ title: heading.title, commands: [], script: [] });
    const section = sections.at(-1);
    const here = commands.filter((command) => command.line === line.number).map(({ text }) => text);
    const remark = line.fenced && line.raw.startsWith("# ") ? [line.raw] : [];
    section?.commands.push(...here);
    section?.script.push(...remark, ...here);
  }
  return { data: { skill, sections: sections.filter((each) => each.commands.length > 0) } };
}
