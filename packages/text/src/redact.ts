import { LABEL_CUES, labelled, secretOf } from "./labelled-secret.js";
import { mentions } from "./mentions.js";

const MARK = "[REDACTED]";

/** secretlint knows tokens by their exact lengths. These are the common ones at any length, as when one is cut off, and some that it lacks. */
const tokenShapes = [
  /(?:gh[pousr]|npm|hf|whsec|dop_v1|[sr]k_(?:live|test))_[A-Za-z\d]{16,}/,
  /(?:github_pat_|glpat-|pypi-AgE|sk-(?:ant|proj|live|test|or)-|xox[abeprs]-|GOCSPX-|AIza|ya29\.)[\w-]{16,}/,
  /sk-[A-Za-z\d]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/,
  /eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]{4,}/,
  /\d{8,10}:AA[\w-]{30,}/,
];

/** A key's lines may be quoted, indented or joined by `\n`. Its header alone, as a note may mention it, is no secret. */
const BREAK = /(?:\\[rn]|[\s"',>]){1,40}/.source;
const END = /-----END [A-Z ]{1,50}-----/.source;
const KEY_LINE = `(?=[a-z]*[A-Z\\d+/])[A-Za-z\\d+/=]{16,}|[\\w-]{4,12}: \\S+|[A-Za-z\\d+/=.…]{1,15}(?=(?:${BREAK}=\\S{4})?${BREAK}${END})|[A-Za-z\\d+/]+=+`;

/** In each pattern the first group is kept and the rest of the match is the secret. Each follows its cues. */
const secrets: [cues: string, pattern: RegExp][] = [
  [
    "-----begin",
    new RegExp(
      `()-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:${BREAK})?(?:${KEY_LINE})(?![A-Za-z\\d+/=]))+(?:(?:${BREAK})?${END})?`,
      "g",
    ),
  ],
  [
    "_ glpat- pypi- sk- xox gocspx- aiza ya29. akia asia sg. eyj :aa",
    new RegExp(`(^|[^\\w-])(?:${tokenShapes.map((shape) => shape.source).join("|")})`, "g"),
  ],
  ["://", /(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,200}(?=@)/g],
  ["://", /(https?:\/\/)(?=[\w-]*\d)[\w-]{12,200}(?=@)/g],
  [
    "hooks",
    /(https:\/\/(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/)[\w/-]{20,}/g,
  ],
  ["curl", /(\bcurl\b[^\n]{0,300}? (?:-u ?|--user[ =])["']?[^\s:"']{1,100}:)(?!\$)[^\s"'`]+/g],
  ["mysql mariadb", /(\b(?:mysql\w*|mariadb)\b[^\n]{0,200}? -p["']?)(?!\$)[^\s"'`]{4,}/g],
  [
    "authorization",
    /(\bauthorization["']?[ \t]{0,9}[:=][ \t]{0,9}["']?)(?:(?:bearer|basic|token|digest) +[^\s"']+|(?=[^\s"']{0,200}\d)[^\s"']{12,})/gi,
  ],
  ["bearer", /(\bbearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{16,}/gi],
  ["cookie", /(\bcookie["']?[ \t]{0,9}:[ \t]{0,9}["']?)[\w.-]{1,200}=[^\s;"']*(?:; ?[^\s;"']+)*/gi],
];

/** The rule set is slow to load, and has nothing to say of text without a long random word that is no mere hash. */
function tokensIn(text: string): string[] {
  const words = text.match(/(?<![\w-])[\w-]{20,}/g) ?? [];
  const isRandom = (word: string): boolean =>
    /[A-Za-z\d]{16}/.test(word) && /\d/.test(word) && !/^[\da-f]+$/.test(word);
  if (!words.some(isRandom)) return [];
  // This file is one folder below its package as source and when built, and every bundle has the rules beside it.
  const load = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  const rules: typeof import("./programs/token-rules.js") = load("../dist/token-rules.cjs");
  return rules.findTokens(text);
}

function withoutLabelled(text: string): string {
  if (!mentions(text, LABEL_CUES)) return text;
  let [clean, done] = ["", 0];
  labelled.lastIndex = 0;
  for (let match = labelled.exec(text); match; match = labelled.exec(text)) {
    const { 0: whole, 1: label = "", 2: separator = "", index } = match;
    const [start, end] = [index + label.length + separator.length, index + whole.length];
    const before = /.*$/.exec(text.slice(Math.max(0, index - 60), index))?.[0] ?? "";
    const secret = secretOf(match, before, /^[ \t]*(\r|\n|$)/.test(text.slice(end, end + 10)));
    if (secret) {
      const at = text.indexOf(secret, start);
      clean += text.slice(done, at) + MARK;
      done = at + secret.length;
    }
    // A value that is no secret may hold the next label.
    labelled.lastIndex = Math.max(done, start);
  }
  return clean + text.slice(done);
}

/** Replaces secret values, and nothing else. Words such as "token" or "password" are not secrets and stay. */
export function redact(text: string): string {
  const plain = withoutLabelled(
    secrets.reduce(
      (clean, [cues, secret]) =>
        mentions(text, cues) ? clean.replace(secret, `$1${MARK}`) : clean,
      text,
    ),
  );
  return tokensIn(plain).reduce((clean, token) => clean.replaceAll(token, MARK), plain);
}

export function hasSecret(text: string): boolean {
  return redact(text) !== text;
}

/** Data as JSON, with every secret value in it redacted. */
export function redactedJson(data: object): string {
  // A large project repeats the same few words thousands of times.
  const known = new Map<string, string>();
  return JSON.stringify(data, (_, value: unknown) => {
    if (typeof value !== "string") return value;
    if (!known.has(value)) known.set(value, redact(value));
    return known.get(value);
  });
}
