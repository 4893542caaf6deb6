import { folder } from "@peaks/testkit";
import { toJsonSchema } from "@valibot/to-json-schema";
import fc from "fast-check";
import { expect, test } from "vitest";
import schema from "../config.schema.json" with { type: "json" };
import { parseConfig, readConfig } from "../src/config/read.js";
import { Config } from "../src/config/schema.js";
import { attempt } from "../src/errors.js";

test("a project with no config gets the defaults", () => {
  expect(readConfig(folder().root)).toEqual({
    checkTimeoutSeconds: 1800,
    maxRepairCycles: 3,
    refactorCoverage: 95,
    smallLines: 80,
    fileClasses: {},
  });
});

test("a BOM, CRLF, other letter case and keys for editors change nothing", () => {
  const typed =
    '\uFEFF{\r\n"Checks": {"TEST": "make T"}, "archetype": "Backend", "$schema": ""}\r\n';
  expect(parseConfig(typed)).toEqual(
    parseConfig('{"checks": {"test": "make T"}, "archetype": "backend"}'),
  );
});

test.each([
  ["", "not valid JSON"],
  ["[]", "JSON object"],
  ['{"checks": {"test": "a",}}', "not valid JSON"],
  ['{"checks": {"tests": "a"}}', "checks.tests"],
  ['{"check": {}}', 'Did you mean "checks"?'],
  ['{"projects": {"ui": {"tset": "a"}}}', '"projects.ui.tset" is no setting. Did you mean "test"?'],
  ['{"theme": 1}', "The keys are checks, "],
  ['{"checkTimeoutSeconds": "10"}', "checkTimeoutSeconds"],
  ['{"maxRepairCycles": -1}', "maxRepairCycles"],
  ['{"version": 2}', "format version 2"],
])("%j is refused by name", (text, cause) => {
  expect(() => parseConfig(text)).toThrow(".peaks/config.json");
  expect(() => parseConfig(text)).toThrow(cause);
});

test("the schema for editors matches the reader", () => {
  expect(schema).toEqual(toJsonSchema(Config));
});

test("any JSON gives settings or a PeaksError", () => {
  const key = fc.constantFrom("checks", "TEST", "fileClasses", "docs", "archetype", "version");
  const value = fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.jsonValue()));
  fc.assert(
    fc.property(fc.dictionary(key, value), (typed) => {
      expect(() => attempt(() => parseConfig(JSON.stringify(typed)))).not.toThrow();
    }),
  );
});
