import type { Diagnosis } from "@peaks/doctor";
import { aligned } from "../../shell/text.js";

/** A warning's message is left to the shell, which prints it below. */
export function diagnosisText({ checks }: Diagnosis): string[] {
  return aligned(
    checks.flatMap(({ id, ok, warning, message }) => {
      const [first = "", ...rest] = warning ? [] : message.split("\n");
      const status = warning ? "warn" : "ok";
      return [[ok ? status : "FAIL", id, first], ...rest.map((line) => ["", "", line])];
    }),
  );
}
