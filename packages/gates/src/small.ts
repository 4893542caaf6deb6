import { nameSome } from "@peaks/text";
import type { Attempt } from "./attempt.js";
import { atLeast } from "./gates.js";

/** What it takes to tell whether a change is small. */
export interface Size {
  /** The lines of source that it adds or removes, and how many the config allows. */
  lines: number;
  limit: number;
  /** The files in which it changes a dependency. */
  dependencies: readonly string[];
}

const delicate =
  /^(o?auth\d?[nz]?|authenticat\w+|authori[sz]\w+|log[io]n|logout|sign(in|on|up)|sso|saml|oidc|jwt|passw(or)?ds?|credentials?|permissions?|acl|rbac|abac|access control|pay|payments?|payouts?|billing|checkout|stripe|paypal|(en|de|b|s)?crypt\w*|ciphers?|migrat\w+)$/;

/** Whether a path speaks of sign-in, permissions, payment, cryptography or migrations. `author.js` does not. */
export function isDelicate(path: string): boolean {
  const words = path
    .replace(/([a-z\d]|[A-Z](?=[A-Z][a-z]))([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
  const pairs = words.flatMap((word, at) => [word + words[at + 1], `${word} ${words[at + 1]}`]);
  return [...words, ...pairs.filter((pair) => /^(sign|log|access)/.test(pair))].some((word) =>
    delicate.test(word),
  );
}

/** Why a small request has to become a full one at a gate, if it has to. */
export function whyNotSmall({
  request: { state },
  code,
  gate,
  asks,
  observed,
}: Omit<Attempt, "by">): string | undefined {
  if (!state.small || !observed?.size || !atLeast(gate, "implemented")) return undefined;
  const { lines, dependencies } = observed.size;
  const limit = Math.min(observed.size.limit, state.policy?.smallLines ?? observed.size.limit);
  const paths = (code.changes ?? []).flatMap((file) =>
    file.class !== "docs" && isDelicate(file.path) ? file.path : [],
  );
  const reasons = [
    asks === "all" && "strict mode has no small requests",
    (lines > limit || limit === 0) &&
      `it changes ${lines} lines of source, and smallLines is ${limit}`,
    dependencies.length > 0 && `it changes a dependency in ${nameSome(dependencies, 3)}`,
    paths.length > 0 &&
      `${nameSome(paths, 3)} may bear on sign-in, permissions, payment, cryptography or migrations`,
  ];
  return reasons.filter(Boolean).join("; ") || undefined;
}
