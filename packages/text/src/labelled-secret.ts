// A value that a label such as `password:` or `API_KEY=` gives away.

export const LABEL_CUES = "passw passphrase _pass -pass pw 密 secret token credential key";
const LABEL =
  /pass(?:word|wd|phrase)|(?<=[_-])(?:pass|pwd?)|\bpwd|密码|secret|token|credentials?|密钥|(?:api|access|private|secret|signing|encryption|account|license)[ _-]?key(?:[ _-]?(?:id|base))?/;
const SEPARATOR =
  /["'`*]{0,3}[ \t]{0,9}(?:=>|:=|[:=：|](?![=:]))(?:\*\*)?[ \t]{0,9}| is |(?<=--[a-z-]{1,30}) (?!-)/;
const VALUE =
  /"((?:\\.|[^"\\\n]){1,300})"|'([^'\n]{1,300})'|`([^`\n]{1,300})`|([^\s"'`]\S{0,2000})/;

export const labelled: RegExp = new RegExp(
  `(${LABEL.source})(${SEPARATOR.source})(?:${VALUE.source})`,
  "gi",
);

/** What stands for a secret, and is none: a variable, a gap, a mask, or code that fetches one. */
const reference =
  /^(\$[{(]|\$[A-Za-z_]+$|\$[A-Z_\d]+$|<[^>]*>?$|\{\{|\$?\{\w|%\w+%|\[REDACTED|[*x.…•]+$|(process\.)?env\b|os\.|~?\.{0,2}\/[a-z.]+\/|https?:)/;
const code = /^[a-z_$][\w$]*(\??\.[a-z_$]|[([<])|^[a-z]+([A-Z][a-z]+)+$/;
const everyday =
  /^(required|optional|string|missing|hidden|hashed|changed|secret|password|invalid|correct|unchanged|encrypted|redacted|undefined|true|false|null|none|\w+(ed|ing))$/i;

/** `my-app-v2-tls` and `DEPLOY_TOKEN` are names: their parts are words, or too short to be random. */
function isName(value: string): boolean {
  return value
    .split(/[-_./: ]/)
    .every((part) =>
      /^(.{0,3}|([A-Z]?[a-z]{1,15}([A-Z][a-z]{2,})*|[A-Z]{1,15})\d{0,2})$/.test(part),
    );
}

/** The secret in a match of `labelled`, if it has one. `before` is the text of its line up to the label. */
export function secretOf(
  [, label = "", separator = "", ...values]: string[],
  before: string,
  isLast: boolean,
): string | undefined {
  const [quoted, bare = ""] = [values.slice(0, 3).find(Boolean), values[3]];
  const isPassword = /pass|pw|密码/i.test(label);
  const isVariable = separator === "=" && label === label.toUpperCase();
  // In a URL the value ends at the next parameter, and in a sentence before its punctuation.
  const own = /[?&;]\w*$/.test(before) ? (bare.split(/[&;]/)[0] ?? "") : bare;
  const value =
    quoted ??
    (isVariable ? own.replace(/[`"']\W*$/, "") : own.replace(/(\*\*|[.,;:)}\]|`"'。，])+$/, ""));
  if (value.length < 4 || reference.test(value) || everyday.test(value)) return undefined;
  if (isVariable) return isPassword || !/^\d{1,7}$/.test(value) ? value : undefined;
  if (!quoted && (code.test(value) || /^[\u3040-\u9FFF]/.test(value))) return undefined;
  if (!isPassword)
    return value.length >= 8 && !value.includes(" ") && !isName(value) ? value : undefined;
  const isField =
    isLast && /^[\W\d]*\w*$/.test(before) && /[:=：]/.test(separator) && value.length >= 6;
  const isOdd = /[\d!@#$%^&*+=~]/.test(value) && value.length >= 6;
  return (quoted && !/^( is |\W*\|)/.test(separator)) || isField || isOdd ? value : undefined;
}
