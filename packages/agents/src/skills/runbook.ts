import type { Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { parseHeading, parseLines } from "@peaks/text";
import { commandLines } from "./commands.js";
import { shippedSkills } from "./files.js";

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
      nextActions: ["peaks skill runbook peaks-solo"],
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
