import { expect } from "vitest";

// A test states an action as the line that it prints.
expect.addEqualityTesters([
  (actual: unknown, expected: unknown): boolean | undefined =>
    actual instanceof Object && "args" in actual && typeof expected === "string"
      ? String(actual) === expected
      : undefined,
]);
