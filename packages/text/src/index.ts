export { Action, action, distinctActions } from "./action.js";
export { age } from "./briefing/age.js";
export { layoutBriefing, type Option, type Row } from "./briefing/layout.js";
export { wrap } from "./briefing/width.js";
export { checksum, hashOfAll, hashText } from "./hash.js";
export { fileStem, isId, isPortableName, slugify } from "./ids.js";
export {
  capitalize,
  clip,
  compareText,
  count,
  cut,
  firstLine,
  firstLines,
  groupBy,
  keyOf,
  nameSome,
  present,
  sortBy,
  titleOf,
  unique,
  uniqueBy,
} from "./lists.js";
export { type BlockParts, splitBlock, withoutBlock } from "./markdown/block.js";
export { appendLines, editLine, insertAfter, lineEnding } from "./markdown/edit.js";
export { splitFrontmatter } from "./markdown/frontmatter.js";
export { bullet, normalize, oneLine, plain } from "./markdown/inline.js";
export { type Field, fields, listItems, parseField, parseItem } from "./markdown/items.js";
export { type Line, parseLines } from "./markdown/lines.js";
export { type Heading, hasTitle, headings, parseHeading, section } from "./markdown/sections.js";
export { mentions } from "./mentions.js";
export { memoize, once } from "./once.js";
export { quote } from "./quote.js";
export { hasSecret, redact, redactedJson } from "./redact.js";
