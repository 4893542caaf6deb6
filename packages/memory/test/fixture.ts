import { folder } from "@peaks/testkit";

export const DIR = ".peaks/memory";

export const note = (title: string, body = "", kind = "decision") =>
  `---\ndescription: ${title}\nmetadata:\n  type: ${kind}\n---\n${body}\n`;

export const inStore = (notes: Record<string, string>) =>
  Object.fromEntries(Object.entries(notes).map(([name, text]) => [`${DIR}/${name}.md`, text]));

export const store = (notes: Record<string, string>) => folder(inStore(notes));

export const marked = (inside: string, attributes = "") =>
  `<!-- peaks-memory:start ${attributes}-->\n${inside}\n<!-- peaks-memory:end -->\n`;

export const block = (title: string, body = "Why.", kind = "lesson") =>
  marked(`title: ${title}\nkind: ${kind}\n---\n${body}`);
