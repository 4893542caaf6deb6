import type { Context } from "@peaks/runtime-fs";
import { findWords } from "./find.js";
import { finder } from "./match.js";
import type { Note } from "./note.js";
import { bodyOf, shorten } from "./note.js";
import { queryWords } from "./words.js";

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
/** A body's subject is named this early. */
const OPENING = 200;

/**
 * The few notes that bear on a request's title. A word counts if it is in a note's title, or is rare
 * and opens its body. Further down a body, it takes most of the title's words.
 */
export function relevantMemories(
  { root }: Context,
  title: string,
): { name: string; title: string }[] {
  const words = queryWords(title).filter((word) => word.length > 1 && !taskWords.has(word));
  const { notes, matches: byWord } = findWords(root, words);
  const tallies = new Map<Note, { score: number; words: number; about: boolean }>();
  for (const [word, found] of byWord.entries()) {
    const find = finder(words.slice(word, word + 1));
    const opens = (note: Note): boolean => (find(bodyOf(note))?.at ?? OPENING) < OPENING;
    const matches = found.filter(({ whole }) => whole > 0);
    const rare = matches.length <= Math.max(MAX_NOTES, notes.length / 20);
    const rarity = Math.log(1 + notes.length / matches.length);
    for (const { note, inTitle } of matches) {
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
    .sort(([, a], [, b]) => b.score - a.score)
    .slice(0, MAX_NOTES)
    .map(([note]) => ({ name: note.name, title: shorten(note.title, 80) }));
  while (best.length > 1 && Buffer.byteLength(JSON.stringify(best)) > MAX_BYTES) best.pop();
  return best;
}
