import type { Context } from "@peaks/runtime-fs";
import { IN_TITLE, readLexicon } from "./lexicon.js";
import { shorten } from "./list.js";
import type { Note } from "./note.js";
import { bodyOf, readStore } from "./store.js";
import { formsOf, queryWords, rootOf, tokenize } from "./words.js";

/** Words that any request's title might have, and that say nothing of its subject. */
const taskWords = new Set(
  `add after all allow before better bug change clean create every feature fix get handle implement
   improve issue make more move new now only refactor remove rename set show some support up update
   use work 添加 增加 新增 修复 修改 支持 实现 优化 更新 删除 功能 问题 追加 修正 する`.split(
    /\s+/,
  ),
);

const MAX_NOTES = 3;
const MAX_BYTES = 400;
/** How many characters at the start of a body are taken to name its subject. */
const OPENING = 200;

/**
 * The few notes that bear on a request's title. A note qualifies if its own title has one of the
 * words, if its body opens with a rare one, or if it has most of them anywhere.
 */
export function relevantMemories(
  { root }: Context,
  title: string,
): { name: string; title: string }[] {
  const words = queryWords(title).filter((word) => word.length > 1 && !taskWords.has(word));
  const { notes } = readStore(root);
  const lexicon = readLexicon(root, notes);
  const tallies = new Map<Note, { score: number; words: number; about: boolean }>();
  for (const word of words) {
    const isForm = formsOf(word);
    const isUse = (one: string): boolean => one.startsWith(rootOf(word)) && isForm(one);
    const opens = (note: Note): boolean => tokenize(bodyOf(note).slice(0, OPENING)).some(isUse);
    const matches = lexicon.find([rootOf(word)], isForm).strengths;
    const rare = matches.size <= Math.max(MAX_NOTES, notes.length / 20);
    const rarity = Math.log(1 + notes.length / matches.size);
    for (const [note, strength] of matches) {
      const inTitle = strength >= IN_TITLE;
      const tally = tallies.get(note) ?? { score: 0, words: 0, about: false };
      tallies.set(note, {
        score: tally.score + rarity * (inTitle ? 3 : 1),
        words: tally.words + 1,
        about: tally.about || inTitle || (rare && opens(note)),
      });
    }
  }
  const best = [...tallies]
    .filter(([, tally]) => tally.about || (tally.words > 1 && tally.words > words.length / 2))
    .sort(([one, a], [other, b]) => b.score - a.score || (one.path < other.path ? -1 : 1))
    .slice(0, MAX_NOTES)
    .map(([note]) => ({ name: note.name, title: shorten(note.title, 80) }));
  while (best.length > 1 && Buffer.byteLength(JSON.stringify(best)) > MAX_BYTES) best.pop();
  return best;
}
