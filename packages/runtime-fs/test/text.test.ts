import { execFileSync } from "node:child_process";
import { action, fileStem, isId, redact, slugify } from "@peaks/text";
import fc from "fast-check";
import { expect, test } from "vitest";

test.each(["a", "fix-login", "v1.2_x", "购物车", "हिन्दी", "9".repeat(100)])("%s is an id", (id) =>
  expect(isId(id)).toBe(true),
);

test.each(["", "-a", ".a", "../a", "a/b", "a b", "a\n", "a".repeat(101)])("%j is no id", (id) =>
  expect(isId(id)).toBe(false),
);

test("any title gives an id or nothing, and a name that fits a file system", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 200 }), (title) => {
      const slug = slugify(title, 100);
      expect(slug === "" || isId(slug)).toBe(true);
      expect(Buffer.byteLength(fileStem(slug))).toBeLessThanOrEqual(200);
    }),
  );
});

test("a printed command reaches the program word for word", () => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(..."a '\"$`\\;*\n~#(!中") }), 200);
  const output = execFileSync("sh", ["-c", String(action("printf", "%s|", ...words))]).toString();
  expect(output).toBe(`${words.join("|")}|`);
});

const filler = "Zx81".repeat(9);

test.each([
  [`use ghp_${filler} now`, "use [REDACTED] now"],
  [`KEY=sk-ant-${filler}`, "KEY=[REDACTED]"],
  [`AKIA${"A1".repeat(8)}`, "[REDACTED]"],
  [`eyJ${filler}.${filler}.${filler}`, "[REDACTED]"],
  ["postgres://app:p@ss@db/x", "postgres://app:[REDACTED]@db/x"],
  ["curl -H 'Authorization: Bearer abc' x", "curl -H 'Authorization: [REDACTED]' x"],
  ["Set-Cookie: sid=1; theme=dark and more", "Set-Cookie: [REDACTED] and more"],
  ['"api_key": "hunter2hunter2"', '"api_key": "[REDACTED]"'],
  ["a\n-----BEGIN RSA PRIVATE KEY-----\nMII\n-----END RSA PRIVATE KEY-----\nb", "a\n[REDACTED]\nb"],
])("%j loses its secret", (text, clean) => {
  expect([redact(text), redact(clean)]).toEqual([clean, clean]);
});

test.each([
  "design token",
  "Authorization: checked on every route",
  "the password: required, and a secret: never logged",
  "cookie: set with HttpOnly",
  "const token = readToken2(request)",
  "http://localhost:3000/a@b and git@example.com:a/b.git",
  "task-runner-configuration-for-everything",
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
])("%j is no secret", (text) => expect(redact(text)).toBe(text));
