import type { Diagnosis } from "@peaks/agents";
import { doctor, PLACEHOLDER, skillDoctor } from "@peaks/agents";
import { handler } from "../command.js";
import { aligned } from "../text.js";

function diagnosisText({ checks }: Diagnosis): string[] {
  return aligned(
    checks.flatMap(({ id, ok, warning, message }) => {
      const [first = "", ...rest] = message.split("\n");
      const status = warning ? "warn" : "ok";
      return [[ok ? status : "FAIL", id, first], ...rest.map((line) => ["", "", line])];
    }),
  );
}

export const checkUp = handler((ctx) => doctor(ctx, { source: ctx.assets.skills }), diagnosisText);

export const checkSkills = handler(
  (ctx) =>
    skillDoctor(ctx, {
      source: ctx.assets.skills,
      parseCommand: (words) => ctx.parseCommand(words, PLACEHOLDER),
    }),
  diagnosisText,
);
