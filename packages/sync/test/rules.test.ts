import { posix, win32 } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Claim, LEASE_MS, obstacleOf, renewed } from "../src/claims/claim.js";
import { staysInside } from "../src/outside.js";
import { hasNews, mergeParcels } from "../src/requests/merge.js";
import type { Parcel } from "../src/requests/parcel.js";

const now = new Date("2030-01-01T00:00:00Z");
const claim = (stage: Claim["stage"], hours: number, clone = "other"): Claim => ({
  stage,
  clone,
  owner: "Ada",
  until: new Date(+now + hours * 36e5).toISOString(),
});

test.each([
  [undefined, undefined, undefined],
  [claim("IMPLEMENTING", 1, "me"), undefined, undefined],
  [claim("SPECIFYING", 1), undefined, "held"],
  [claim("IMPLEMENTING", 0), undefined, "expired"],
  [claim("SPECIFIED", 0), undefined, undefined],
  [claim("SPECIFIED", 0), "DRAFT", "further"],
  [claim("COMPLETE", 0), undefined, "further"],
] as const)("%j, expected to be %s, is in the way as %s", (present, expected, obstacle) => {
  expect(obstacleOf(present, { clone: "me", now, expected })).toBe(obstacle);
});

test("a lease is renewed at half time, and a pause or an ending gives it up", () => {
  const me = { name: "Bob", clone: "me" };
  const left = (hours: number, held: Parameters<typeof renewed>[1]) => {
    const next = renewed(claim("IMPLEMENTING", hours, "me"), held, me, now);
    return next && Date.parse(next.until) - +now;
  };
  const stage = "IMPLEMENTING";
  expect([
    left(13, { stage }),
    left(11, { stage }),
    left(13, { stage, paused: true }),
    left(0, { stage, paused: true }),
    left(13, { stage: "COMPLETE" }),
  ]).toEqual([undefined, LEASE_MS, 0, undefined, 0]);
});

test("a path that is let through stays inside the project and outside .git, on any system", () => {
  const names = fc.constantFrom(
    "a",
    "..",
    ".",
    "",
    ".git",
    ".GIT",
    "git~1",
    ".git.",
    ".g\u200cit",
    "C:",
    ".github",
    "b.js",
  );
  const paths = fc
    .tuple(fc.array(names, { minLength: 1, maxLength: 4 }), fc.constantFrom("/", "\\"))
    .map(([parts, slash]) => parts.join(slash));
  fc.assert(
    fc.property(paths.filter(staysInside), (path) => {
      expect(posix.resolve("/p", path)).toMatch(/^\/p\/./);
      expect(win32.resolve("D:\\p", path)).toMatch(/^D:\\p\\./);
      expect(path).not.toMatch(/(^|[\\/])(\.g\u200c?it\.?|git~1)($|[\\/])/i);
    }),
  );
  expect([".github/a.yml", "src/a..b.js", ".gitignore"].map(staysInside)).toEqual([
    true,
    true,
    true,
  ]);
});

const parcel = (text: string | undefined, ...ids: string[]): Parcel => ({
  version: 1,
  id: "a",
  sessionId: "s",
  events: ["first", ...ids].map((id, seq) => ({
    type: "noted",
    kind: "note",
    text: id,
    id,
    seq,
    at: now.toISOString(),
  })),
  documents: text === undefined ? {} : { "rd/tech-doc-a.md": { text, at: 1 } },
});

test("a merge loses no edit and no event, and a second one changes nothing", () => {
  const text = fc.constantFrom(undefined, "base", "one", "two");
  fc.assert(
    fc.property(
      text,
      text,
      text,
      fc.boolean(),
      fc.boolean(),
      (base, own, other, weWentOn, theyDid) => {
        const [ours, theirs] = [
          parcel(own, ...(weWentOn ? ["x"] : [])),
          parcel(other, ...(theyDid ? ["y"] : [])),
        ];
        const merged = mergeParcels(ours, theirs, parcel(base));
        const edits = [own, other].filter((each) => each !== undefined && each !== base);
        expect(Object.values(merged.parcel.documents).map((each) => each.text)).toEqual(
          expect.arrayContaining(edits),
        );
        expect(merged.parcel.events).toHaveLength(1 + Number(weWentOn) + Number(theyDid));
        expect(merged.hasDiverged).toBe((weWentOn && theyDid) || new Set(edits).size === 2);
        expect(hasNews(mergeParcels(theirs, merged.parcel, theirs).parcel, merged.parcel)).toBe(
          false,
        );
      },
    ),
  );
});

test("a remote that was set back takes no document back with it", () => {
  const { parcel: merged } = mergeParcels(parcel("new", "x"), parcel("old"), parcel("new", "x"));
  expect(merged.documents["rd/tech-doc-a.md"]?.text).toBe("new");
});
