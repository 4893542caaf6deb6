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
  [
    "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\nIt was cut off.",
    "[REDACTED]\nIt was cut off.",
  ],
  ["password: `tr0ub4dor &3` for staging", "password: `[REDACTED]` for staging"],
  ["- **Password:** swordfish", "- **Password:** [REDACTED]"],
  ["The password is hunter22.", "The password is [REDACTED]."],
  ["API key: 9f8e7d6c5b4a3210, rotated", "API key: [REDACTED], rotated"],
  ["export DB_PASSWORD=p$a(s)s&wörd! # local", "export DB_PASSWORD=[REDACTED] # local"],
  ["JWT_SECRET=keyboard-cat", "JWT_SECRET=[REDACTED]"],
  ["| password | Xk29!aa |", "| password | [REDACTED] |"],
  ["/hook?token=a1b2c3d4e5&page=2", "/hook?token=[REDACTED]&page=2"],
  ["https://a1b2c3d4e5f6a7b8@example.com/a.git", "https://[REDACTED]@example.com/a.git"],
  ["curl -u admin:letmein example.com", "curl -u admin:[REDACTED] example.com"],
  ["deploy --password s3cr3t! now", "deploy --password [REDACTED] now"],
  [
    `use shpat_${"a1".repeat(16)} and lin_api_${"Zx81".repeat(10)}`,
    "use [REDACTED] and [REDACTED]",
  ],
])("%j loses its secret", (text, clean) => {
  expect([redact(text), redact(clean)]).toEqual([clean, clean]);
});

test.each([
  "design token",
  "Files that begin with -----BEGIN PRIVATE KEY----- belong in the vault.\nAsk first.",
  "secret: my-app-v2-tls",
  "token: DEPLOY_TOKEN",
  "password: process.env.DB_PASSWORD",
  "DB_PASSWORD=$DB_PASSWORD",
  "password: string;",
  "The password is checked twice",
  "MAX_TOKEN=4096",
  "Authorization: checked on every route",
  "the password: required, and a secret: never logged",
  "cookie: set with HttpOnly",
  "const token = readToken2(request)",
  "http://localhost:3000/a@b and git@example.com:a/b.git",
  "task-runner-configuration-for-everything",
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
])("%j is no secret", (text) => expect(redact(text)).toBe(text));

test("redaction takes a value out of any prose, and leaves that as it is", () => {
  const prose = fc
    .array(fc.constantFrom(..."the token secret key rotates, v2 (daily)\n".split(" ")))
    .map((words) => words.join(" "));
  const value = fc.stringMatching(/^[a-z]\d[A-Z]\d[a-zA-Z\d#%+]{6,20}\d$/);
  const label = fc.constantFrom("password: ", "**API key:** ", "APP_SECRET=");
  fc.assert(
    fc.property(prose, label, value, prose, (before, key, secret, after) => {
      expect(redact(`${before} ${key}${secret} ${after}`)).toBe(
        `${before} ${key}[REDACTED] ${after}`,
      );
    }),
  );
});
