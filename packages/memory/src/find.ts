import type { Finder, Hit, Match } from "./match.js";
import { ENOUGH_HITS, finder, headOf, stemOf } from "./match.js";
import type { Sightings } from "./near.js";
import { piecesOf } from "./near.js";
import type { Note } from "./note.js";
import { decode, nextRun, rawBody, rawPattern } from "./raw.js";
import type { Store } from "./store.js";
import { readStore } from "./store.js";

/** Looks for one word, and keeps its matches. */
interface Seeker {
  word: string;
  find: Finder;
  inRun(run: string): Hit | undefined;
  /** How often a raw body has the word whole, if it has it at all. */
  inBody(body: string): number | undefined;
  matches: Match[];
}

function seeker(word: string): Seeker {
  const find = finder([word]);
  const pattern = rawPattern([stemOf(word)]);
  const judged = new Map<string, Hit | undefined>();
  const inRun = (run: string): Hit | undefined => {
    if (!judged.has(run)) judged.set(run, find(decode(run)));
    return judged.get(run);
  };
  const inBody = (body: string): number | undefined => {
    let whole: number | undefined;
    pattern.lastIndex = 0;
    for (let run = nextRun(pattern, body); run; run = nextRun(pattern, body)) {
      const hit = inRun(run);
      if (hit) whole = (whole ?? 0) + hit.whole;
      if (whole && whole >= ENOUGH_HITS) return ENOUGH_HITS;
    }
    return whole;
  };
  return { word, find, inRun, inBody, matches: [] };
}

/**
 * Reads the notes, and gives each word's matches among them. With `slips`, it also keeps the runs
 * that resemble a word until that word is met, so that a misspelling needs no second reading.
 */
export function findWords(
  root: string,
  words: readonly string[],
  { kind, slips }: { kind?: string; slips?: boolean } = {},
): Store & { matches: Match[][]; sightings: Sightings } {
  const seekers = words.map(seeker);
  const unmet = new Set(seekers.filter(({ word }) => slips && piecesOf(word).length > 0));
  const sightings: Sightings = new Map();
  let resembling: RegExp | undefined;
  const meet = (one: Seeker): void => {
    if (unmet.delete(one)) resembling = undefined;
  };
  const sight = (note: Note, body: string): void => {
    resembling ??= rawPattern([...unmet].flatMap(({ word }) => sieveOf(word)));
    // Meeting a word drops `resembling`, but this body is finished with the same pattern.
    const pattern = resembling;
    for (let run = nextRun(pattern, body); run; run = nextRun(pattern, body)) {
      const places = sightings.get(run);
      if (places && places.at(-ENOUGH_HITS) !== note) places.push(note);
      if (places) continue;
      sightings.set(run, [note]);
      for (const one of unmet) if (one.inRun(run)) meet(one);
    }
  };
  const visit = (note: Note, bytes: Buffer): void => {
    const head = headOf(note);
    const body = rawBody(bytes);
    if (unmet.size > 0) sight(note, body);
    seekers.forEach((one) => {
      const title = one.find(head);
      if (title) meet(one);
      const whole = title?.whole ?? (unmet.has(one) ? undefined : one.inBody(body));
      if (whole !== undefined) one.matches.push({ note, inTitle: !!title, whole });
    });
  };
  const store = readStore(root, { kind, visit });
  return { ...store, matches: seekers.map(({ matches }) => matches), sightings };
}

/** The fewest pieces of which the word, its inflections and its slips each hold one. */
function sieveOf(word: string): string[] {
  const pieces = piecesOf(word);
  const stem = stemOf(word);
  return pieces.some((piece) => stem.includes(piece)) ? pieces : [stem, ...pieces];
}
