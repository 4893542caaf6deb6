import type { Line } from "@peaks/text";
import {
  type Doubt,
  descendantsOf,
  type Entry,
  entriesOf,
  unmarked,
  unstyled,
  wholeText,
} from "./entries.js";
import { CONDITION, GUESS, verdictLines } from "./review.js";

export type AcceptanceResult = "pass" | "fail" | "blocked" | "unverified";

const WORD = "pass(?:ed)?|fail(?:ed)?|blocked|unverified|skipped|untested|partial|pending";

function resultOf(word: string): AcceptanceResult {
  return (
    (["pass", "fail", "blocked"] as const).find((each) => word.toLowerCase().startsWith(each)) ??
    "unverified"
  );
}

/** A result that is set off from the words after it, or from those before it. */
const LEADING = new RegExp(`^[[(]?(${WORD})(?: ?$| ?[^\\w ?-]| -|(?=\\?))`, "i");
const TRAILING = new RegExp(`(?:[—–→:|([]|->| -) ?\\W{0,4}(${WORD})\\W*$`, "i");
/** The documented `pass what I saw`. "Failed payments are retried" is no result. */
const SPOKEN = /^(pass|fail|blocked|unverified|PASS|FAIL|BLOCKED) /;
const RESULT_KEY = /^\W*(?:test |actual )?(?:result|status|outcome|verdict|结果)\W*/i;

/** The results that some text gives. More than one is a contradiction. */
function resultsIn(text: string): (AcceptanceResult | "unclear")[] {
  if (text === "pass") return ["pass"];
  const bare = unmarked(text);
  const setOff = [LEADING.exec(bare)?.[1], TRAILING.exec(bare.slice(-60))?.[1]].filter(
    (word) => word !== undefined,
  );
  const words = setOff.length > 0 ? setOff : (SPOKEN.exec(bare)?.slice(1) ?? []);
  const results = words.map(resultOf);
  const tail = bare.replace(new RegExp(`^.*?\\b(${WORD})\\b`, "i"), "");
  if (/❌|✗|✘|⛔/.test(text) && !results.includes("blocked")) results.push("fail");
  if (/^\W*(✅|✓|✔)|(✅|✓|✔)\W*$/.test(text)) results.push("pass");
  const isHedged = CONDITION.test(tail) || GUESS.test(text) || /⚠|~~/.test(text);
  return results.includes("pass") && isHedged ? ["unclear"] : results;
}

const ID = "(?:[A-Z]{1,4}|ac?)-?\\d+(?:\\.\\d+)*[a-z]?";
const IDS = new RegExp(
  `^\\[?(${ID}(?:(?:, ?| and | ?[/&] ?)${ID})*)\\]?(?![\\w'])(?: ?[:.)]| [—–-])? ?`,
);

/** Whether an entry is a list item that begins with an acceptance id. */
export function isResultItem({ kind, text }: Entry): boolean {
  return kind === "item" && IDS.test(unmarked(unstyled(text)));
}

interface Said {
  ids: string[];
  text: string;
  results: ReturnType<typeof resultsIn>;
}

/** What a row or a line that begins with some ids says of them, with any `Result:` line under it. */
function saidBy(entry: Entry): Said | undefined {
  const cells = entry.cells.map(({ title, text }) => ({ title, text: unstyled(text) }));
  const whole =
    cells.slice(0, 2).find(({ text }) => IDS.test(unmarked(text)))?.text ??
    unstyled(wholeText(entry).replace(/(?<=\w.*\s)(`+)(?!(?:pass|fail)(?:ed)?`).+?\1/gi, "…"));
  const [head, ids] = IDS.exec(unmarked(whole)) ?? [];
  if (!head || !ids) return undefined;
  const columns = cells.filter(
    ({ title }) => title.replace(RESULT_KEY, "") === "" && title !== "" && !/actual/i.test(title),
  );
  const alone = cells.filter(
    ({ text }, at) =>
      (LEADING.test(unmarked(text)) || !/\w/.test(text)) &&
      !/expected|before|base/i.test(cells[at]?.title ?? ""),
  );
  const below = descendantsOf(entry)
    .map(({ text }) => unstyled(text))
    .filter((text) =>
      entry.kind === "heading"
        ? RESULT_KEY.test(text) || LEADING.test(unmarked(text))
        : RESULT_KEY.test(text),
    );
  const own = whole.replace(head, "");
  const parts =
    cells.length > 0
      ? (columns.length > 0 ? columns : alone).map(({ text }) => text)
      : [
          own,
          ...below.map((text) =>
            text.replace(/^[^:]{0,20}(result|status|outcome|verdict|结果):? ?/i, ""),
          ),
        ];
  const text =
    cells.length > 0
      ? cells
          .map((cell) => cell.text)
          .filter((cell) => cell !== whole && cell !== "")
          .join(" — ")
      : parts.join(" — ");
  const results = parts.flatMap(resultsIn);
  const isDoubted =
    results.includes("pass") &&
    ((text.includes(" ") && GUESS.test(text)) || entry.checked === false);
  return {
    ids: (ids.match(new RegExp(ID, "g")) ?? []).map((id) => id.toUpperCase()),
    text,
    results: isDoubted ? ["unclear"] : results,
  };
}

const COMPLAINT =
  /\b(fails|failed|failing|FAIL|broken|(does|did) ?(not|n't) (work|pass)|not (met|working|tested|run|verified))\b|❌/;
const OF_THE_BASE =
  /\b(without|before|on the base|previous(ly)?|no longer|used to|earlier|old code|stash(ed)?|revert(ed)?)\b/i;

export interface Results {
  results: Map<string, { result: AcceptanceResult; text: string }>;
  doubts: (Doubt & { id: string })[];
}

/**
 * A report's result for each of some acceptance ids, with its remarks. Within a round a pass does not
 * make up for another result. A later round, which begins after a verdict line, replaces both.
 */
export function readResults(lines: readonly Line[], known: readonly string[]): Results {
  if (known.length === 0) return { results: new Map(), doubts: [] };
  const ends = verdictLines(lines).map(({ line }) => line);
  const results = new Map<string, { result: AcceptanceResult; text: string; round: number }>();
  const unread: { id: string; line: number; round: number; isAlarming: boolean }[] = [];
  let round = 0;
  for (const entry of entriesOf(lines)) {
    const { line } = entry;
    while (line > (ends[round] ?? line)) round++;
    const said = saidBy(entry);
    const [result, rival] = new Set(said?.results);
    const ids = said?.ids ?? entry.text.match(new RegExp(`\\b${ID}\\b`, "g")) ?? [];
    for (const id of ids.filter((each) => known.includes(each))) {
      const earlier = results.get(id);
      const isAlarming =
        !!result ||
        (COMPLAINT.test(entry.text) && !OF_THE_BASE.test(entry.text)) ||
        (!!said && round > (earlier?.round ?? round) && /^\W*\w+:/.test(entry.text));
      if (!said || !result || rival || result === "unclear") {
        if (said || isAlarming) unread.push({ id, line, round, isAlarming });
      } else if (earlier?.round !== round || earlier.result === "pass")
        results.set(id, { result, text: said.text, round });
    }
  }
  const stands = ({ id, round: its, isAlarming }: (typeof unread)[number]): boolean => {
    const found = results.get(id);
    return !found || (isAlarming && found.result === "pass" && found.round <= its);
  };
  const doubts = unread.filter(stands).map(({ id, line }) => ({
    id,
    line,
    problem: `has no clear result for ${id}`,
    form: `\`- ${id}: pass — what you ran and saw\` (or fail, blocked, unverified), with no condition`,
  }));
  return { results, doubts };
}
