import type { Diagnosis } from "@peaks/agents";
import { aligned } from "../text.js";

export function diagnosisText({ checks }: Diagnosis): string[] {
  return aligned(
    checks.flatMap(({ id, ok, warning, message }) => {
      const [first = "", ...rest] = message.split("\n");
      const status = warning ? "warn" : "ok";
      return [[ok ? status : "FAIL", id, first], ...rest.map((line) => ["", "", line])];
    }),
  );
}
