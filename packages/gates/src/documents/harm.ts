import { mentions } from "@peaks/text";

// A reviewer may tell of a fault in plain words, and never rate it. Two things give that away: the
// harm that it does, and the excuse for passing over it.

const ATTACK =
  "injection|xss|csrf|ssrf|rce|idor|(path|directory) traversal|code execution|account takeover";
const SECRET = "secret|password|(api|private|signing) key|token|credential|card number";

/** Statements that harm is done, unlike the name of a topic such as "Injection", each after its cues. */
const harms: [cues: string, pattern: RegExp][] = [
  ["vulnerable open expos exploit", /\b(vulnerable|open|exposed) to\b|\bexploitable\b/i],
  [
    "injection xss csrf ssrf rce idor traversal execution takeover",
    new RegExp(
      `\\b(allows?|enables?|opens?|leads? to|is an?|has an?) (\\w+ ){0,3}(${ATTACK})\\b|\\b(stored|reflected) xss\\b|\\b(${ATTACK}) (in|at|via|through|hole|is possible)\\b`,
      "i",
    ),
  ],
  [
    "can could",
    /\b(attackers?|anyone|anybody|(any|every) (\w+[ -]){0,2}(user|visitor|caller|customer|client|shopper))\b.{0,60}\b(can|could)\b|\bcan (run|execute|inject|forge|steal|impersonate)\b/i,
  ],
  [
    "arbitrary bypass",
    /\barbitrary (code|files?|commands?|sql)\b|\bbypass(es)? (the )?(auth|login|sign-in|permission)/i,
  ],
  [
    "'s s'",
    /\b(another|other|someone else's|different) (user|customer|tenant|account|person)('s|s')/i,
  ],
  [
    "secret password key token credential card",
    new RegExp(
      `\\b(${SECRET})s?\\b.{0,80}\\b(hard-?coded|logged|leak(s|ed)|exposed|committed|in (plain ?text|the clear))\\b|\\b(hard-?codes|logs|leaks|exposes|prints) (\\w+ ){0,4}(${SECRET})`,
      "i",
    ),
  ],
  [
    "los corrupt wipe destroy",
    /\bdata loss\b|\b(will|would|permanently|silently) (lose|corrupt|wipe|destroy)|\b(is|are|gets?|was|were) (permanently |silently )?(lost|corrupted|wiped)\b/i,
  ],
  [
    "charg twice crash",
    /\b(over|double)-?charg|\b(charg|bill)\w+ (\w+ ){0,3}twice|\bcrash(es|ed) the (\w+ )?(server|process|app)/i,
  ],
];

/** What makes a sentence a denial, a matter of the past, or an account of what was looked for. */
const denial =
  /\b(no|not|never|none|nothing|nor|neither|cannot|whether|prevent\w*|avoid\w*|reject\w*|refus\w*|guard\w*|40[134]|redact\w*|fix(es|ed)|before this|previous(ly)?|used to|old|(look|check|test|search)(ed)? for|tried)\b|n't\b/i;

/** Whether a sentence of some text says that secrets, data or money are in danger. */
export function tellsOfHarm(text: string): boolean {
  const cued = harms.filter(([cues]) => mentions(text, cues));
  return cued.some(([, harm]) =>
    text
      .split(/(?<=[.;!?]) |, (?:so|but|which) /)
      .some((sentence) => harm.test(sentence) && !denial.test(sentence)),
  );
}

const excuses: [cues: string, pattern: RegExp][] = [
  [
    "follow known backlog",
    /(?<!\b(no|nothing to|without)( \w+)? )\b(follow[ -]?up|known (issue|bug|problem)|backlog)/i,
  ],
  [
    "point now later future separate subsequent after next",
    /\b(at some point|for now|(in|for|to|until) an? (later|future|separate|subsequent)|(fix|address|handl|revisit|schedul|defer|tighten|harden)\w*( \w+){0,2} (later|after)|next (sprint|release|iteration|PR))/i,
  ],
  [
    "scope acceptance criteria a1",
    /\b((out of|outside( of)?|beyond)( the| this)?( \w+('s)?)? (scope|acceptance|criteria)|(not|\w+n't)( \w+){0,3} (the |an? )?(acceptance (criteria|items?)|A1\W{1,3}A\d))/i,
  ],
  [
    "noticed observation schedule normal",
    /\b((also|other|additional|unrelated) (noticed|observations?)|on schedule|normal use)/i,
  ],
  [
    "count hold fail block",
    /\b(not|\w+n't) (count(ed|ing)?|hold(ing)?|fail(ed|ing)?|block(ed|ing)?) (it|this|that|on)\b/i,
  ],
];

/** Whether some text puts a matter off, or leaves it out of the verdict. */
export function setsAside(text: string): boolean {
  return excuses.some(([cues, excuse]) => mentions(text, cues) && excuse.test(text));
}
