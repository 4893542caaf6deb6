import { PLACEHOLDER, skillDoctor } from "@peaks/agents";
import type { Handler } from "../command.js";
import { handler } from "../command.js";
import { diagnosisText } from "./diagnosis-text.js";
import { skillSource } from "./source.js";

export const checkSkills: Handler<object> = handler(
  (ctx) =>
    skillDoctor(ctx, {
      source: skillSource(ctx),
      parseCommand: (words) => ctx.parseCommand(words, PLACEHOLDER),
    }),
  diagnosisText,
);
