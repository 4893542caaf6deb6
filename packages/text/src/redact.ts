const MARK = "[REDACTED]";

const tokenShapes = [
  /gh[pousr]_[A-Za-z\d]{20,}/,
  /github_pat_\w{20,}/,
  /glpat-[\w-]{20,}/,
  /npm_[A-Za-z\d]{30,}/,
  /pypi-AgE[\w-]{30,}/,
  /hf_[A-Za-z\d]{30,}/,
  /sk-(?:ant|proj|live|test)-[\w-]{16,}/,
  /sk-[A-Za-z\d]{20,}/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{10,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}/,
  /AIza[\w-]{30,}/,
  /ya29\.[\w-]{20,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/,
  /eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]{4,}/,
];

/** In each pattern the first group is kept and the rest of the match is the secret. */
const secrets = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{1,50}-----|$)/g,
  new RegExp(`(^|[^\\w-])(?:${tokenShapes.map((shape) => shape.source).join("|")})`, "g"),
  /(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,200}(?=@)/g,
  /(\bauthorization["']?[ \t]{0,9}[:=][ \t]{0,9}["']?)(?:(?:bearer|basic|token|digest) +[^\s"']+|(?=[^\s"']{0,200}\d)[^\s"']{12,})/gi,
  /(\bbearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{16,}/gi,
  /(\bcookie["']?[ \t]{0,9}:[ \t]{0,9}["']?)[\w.-]{1,200}=[^\s;"']*(?:; ?[^\s;"']+)*/gi,
  // An assignment counts when its value mixes letters and digits, as prose and code rarely do.
  /((?:password|passwd|secret|token|(?:api|access|private|secret)[_-]?key)["']?[ \t]{0,9}[:=][ \t]{0,9}["']?)(?=[^\s"'&]{0,200}\d)(?=[^\s"'&]{0,200}[a-z])[\w+/=!@#%^*~-]{8,}(?![\w(]|\.\w)/gi,
];

/** Replaces secret values. Words such as "token" or "password" are not secrets and stay. */
export function redact(text: string): string {
  return secrets.reduce((clean, secret) => clean.replace(secret, `$1${MARK}`), text);
}

export function hasSecret(text: string): boolean {
  return redact(text) !== text;
}
