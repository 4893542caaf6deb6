import { attempt } from "@peaks/runtime-fs";
import fc from "fast-check";
import { type ParseError, parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { hostIds as allIds, type HostId, hosts } from "../src/hosts/all.js";
import {
  addEntries,
  missingHooks,
  removeEntries,
  requireSettings,
} from "../src/settings/entries.js";

const hostIds = allIds.filter((id) => !hosts[id].plugin);

function roundTrip(id: HostId, before: string | undefined): string {
  const { text, originals } = addEntries(id, before);
  const errors: ParseError[] = [];
  parse(text.replace(/^\uFEFF/, ""), errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  expect(missingHooks(id, text)).toEqual([]);
  expect(addEntries(id, text)).toEqual({ text, originals: {} });
  expect(removeEntries(id, text, originals)).toBe(before);
  return text;
}

const files = [
  undefined,
  "",
  "\n",
  "{}",
  "{\n}\n",
  "// only a comment",
  "{ /* inside */ }",
  "{\n  // inside\n}\n",
  '\uFEFF{\r\n\t"model": "x" // why, and what\r\n}\r\n',
  '{\r  "hooks": {\r    "Stop": [{ "hooks": [] }]\r  }\r}\r',
  '{"hooks":{}}',
  '{"version":1}',
  '{"version":1,"hooks":{"stop":[],"Stop":[ ]}}',
  '{\n  "hooks": {\n    "Stop": [\n      { "hooks": [{ "command": "say done" }] }, // mine\n    ],\n  },\n}\n',
];

test.each(hostIds)("%s settings come back byte for byte", (id) => {
  for (const file of files) roundTrip(id, file);
});

test("any spacing, comments and commas come back byte for byte", () => {
  const gap = fc.constantFrom(
    "",
    " ",
    "\n",
    "\n    ",
    " // a, b\n",
    " /* c, */ ",
    "\r\n\t",
    " // d \r\n",
  );
  const stream = fc.infiniteStream(gap);
  const foreign = { matcher: "*", hooks: [{ type: "command", command: "echo // no comment" }] };
  const list = fc.array(fc.constant(foreign), { maxLength: 2 });
  const optional = { requiredKeys: [] };
  const hooks = fc.record({ Stop: list, stop: list, SessionEnd: list, Other: list }, optional);
  const settings = fc.record({ version: fc.constant(1), hooks, env: fc.constant({}) }, optional);
  fc.assert(
    fc.property(
      fc.constantFrom(...hostIds),
      settings,
      stream,
      fc.boolean(),
      (id, value, gaps, trailing) => {
        const g = (): string => gaps.next().value;
        const print = (each: unknown): string => {
          if (typeof each !== "object" || each === null) return JSON.stringify(each);
          const items = Object.entries(each).map(
            ([key, inner]) =>
              `${g()}${Array.isArray(each) ? "" : `"${key}":${g()}`}${print(inner)}${g()}`,
          );
          const body = items.join(",") + (trailing && items.length > 0 ? "," : "") + g();
          return Array.isArray(each) ? `[${body}]` : `{${body}}`;
        };
        roundTrip(id, g() + print(value) + g());
      },
    ),
    { numRuns: 100 },
  );
});

test("new entries follow the file's indentation and line endings", () => {
  const text = roundTrip("cursor", '{\r\n\t"version": 1\r\n}\r\n');
  expect(text).toBe(`${JSON.stringify(JSON.parse(text), null, "\t")}\n`.replaceAll("\n", "\r\n"));
});

test("what the user added since, even inside peaks' own group, stays", () => {
  const settings = JSON.parse(addEntries("claude", undefined).text);
  const mine = { type: "command", command: "lint && peaks hook stop" };
  settings.hooks.Stop[0].hooks.push(mine);
  settings.model = "x";
  const left = removeEntries("claude", JSON.stringify(settings, null, 2), {});
  expect(JSON.parse(left!)).toEqual({ hooks: { Stop: [{ hooks: [mine] }] }, model: "x" });
});

test("a hook that the user wired up another way, and their status line, are not doubled", () => {
  const statusLine = { type: "command", command: "mine" };
  const Stop = [{ hooks: [{ command: "npx peaks hook stop" }] }];
  const settings = JSON.parse(roundTrip("claude", JSON.stringify({ statusLine, hooks: { Stop } })));
  expect(settings).toMatchObject({ statusLine, hooks: { Stop } });
});

test.each(['{"hooks": {', "[]", '{"hooks": null}', '{"hooks": {"Stop": {}}}', "{} {}"])(
  "%s is refused by name",
  (text) => expect(() => addEntries("claude", text)).toThrow(hosts.claude.settings),
);

test("nesting that is too deep is refused by name", () => {
  expect(() => addEntries("claude", "[".repeat(100_000))).toThrow(/settings\.json.*too deeply/);
});

test("of two hooks keys, the one that the host reads gets the entries", () => {
  const text = roundTrip("claude", '{"hooks": {"Other": []}, "hooks": {"Stop": []}}');
  expect(Object.keys(JSON.parse(text).hooks)).toHaveLength(hosts.claude.hooks.length);
});

test("any text is either refused by name or comes back byte for byte", () => {
  const piece = fc.constantFrom(..."{}[],: \n1", '"hooks":', '"Stop":', "{}", "[]", "//", "/**/");
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => `{${pieces.join("")}}`);
  fc.assert(
    fc.property(text, (before) => {
      const refusal = attempt(() => requireSettings("claude", before));
      if (refusal) expect(refusal.message).toContain(hosts.claude.settings);
      else roundTrip("claude", before);
    }),
    { numRuns: 500 },
  );
});
