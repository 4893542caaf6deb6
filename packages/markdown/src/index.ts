export { type BlockParts, splitBlock, withoutBlock } from "./block.js";
export { appendLines, editLine, insertAfter, lineEnding } from "./edit.js";
export { type Frontmatter, splitFrontmatter } from "./frontmatter.js";
export { bullet, normalize, oneLine, plain } from "./inline.js";
export { type Field, fields, type Item, listItems, parseField, parseItem } from "./items.js";
export { type Line, parseLines } from "./lines.js";
export { type Heading, hasTitle, headings, parseHeading, section } from "./sections.js";
