import { PLACEHOLDER } from "@peaks/agents";
import { skillDoctor } from "@peaks/doctor";
import { checkArguments, optionsOf } from "../../shell/arguments.js";
import { type Handler, handler } from "../../shell/command.js";
import { parse } from "../../shell/parse.js";
import { table } from "../../table.js";
import { diagnosisText } from "./diagnosis-text.js";
import { source } from "./source.js";

async function parseCommand(args: string[]): Promise<void> {
  const parsed = await parse(table, args);
  if (typeof parsed === "string") return;
  const values = { ...parsed.values };
  for (const [key, { choices }] of optionsOf(parsed.command)) {
    if (choices && String(values[key]) === PLACEHOLDER) values[key] = choices[0];
  }
  checkArguments({ ...parsed, values });
}

export const checkSkills: Handler<object> = handler(
  (ctx) => skillDoctor(ctx, { source, parseCommand }),
  diagnosisText,
);
