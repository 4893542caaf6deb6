// A full YAML parser takes longer over a large group than the whole command may. This reads the
// few shapes that nearly every work definition uses, and gives `undefined` for anything else.

type Mapping = Record<string, unknown>;

const ENTRY = /^([a-z][a-z\d_-]*):(?: +|$)/;
const QUOTED = /^(?:"([^"\\]*)"|'([^']*)')(?: +#.*)?$/;
const INDICATOR = /^[-?:,[\]{}#&*!|>'"%@`]/;
/** One item between brackets or braces: its key if it has one, its value, and what ends it. */
const FLOW_ITEM =
  / *(?:([a-z][a-z\d_-]*): +)?(?:"([^"\\]*)"|'([^']*)'|(\w[\w./-]*(?: [\w./-]+)*)) *([,\]}])/y;

function scalar(text: string): string | undefined {
  if (INDICATOR.test(text)) {
    const quoted = QUOTED.exec(text);
    return quoted?.[1] ?? quoted?.[2];
  }
  const comment = text.indexOf(" #");
  return comment < 0 ? text : text.slice(0, comment).trimEnd();
}

function flow(text: string, closer: "]" | "}"): unknown {
  if (text === "[]") return [];
  if (/^\[ *\{/.test(text) && text.endsWith("]")) {
    const mappings = text
      .slice(1, -1)
      .trim()
      .split(/(?<=\}), *(?=\{)/)
      .map((item) => flow(item, "}"));
    return mappings.includes(undefined) || text.includes("#") ? undefined : mappings;
  }
  const items: unknown[] = [];
  const mapping: Mapping = {};
  FLOW_ITEM.lastIndex = 1;
  for (let item = FLOW_ITEM.exec(text); item; item = FLOW_ITEM.exec(text)) {
    const key = item[1];
    const value = item[2] ?? item[3] ?? item[4];
    if (key === undefined ? closer === "}" : closer === "]" || key in mapping) return undefined;
    if (key === undefined) items.push(value);
    else mapping[key] = value;
    if (item[5] === ",") continue;
    const ends = item[5] === closer && /^( +#|$)/.test(text.slice(FLOW_ITEM.lastIndex));
    return ends ? (closer === "]" ? items : mapping) : undefined;
  }
  return undefined;
}

/** A value that fits on its line. */
export function inline(text: string): unknown {
  if (text[0] === "[" || text[0] === "{") return flow(text, text[0] === "[" ? "]" : "}");
  return /^[^"'].*:( |$)/.test(text) ? undefined : scalar(text);
}

/** People and the kit write `title: Export: CSV`. YAML forbids that, and it can mean one thing. */
const topValue = (text: string): unknown => (text[0] === "[" ? inline(text) : scalar(text));

/** Adds `key: value` to a mapping. Tells whether it could. */
function put(mapping: Mapping, text: string, read: (value: string) => unknown): boolean {
  const entry = ENTRY.exec(text);
  const key = entry?.[1];
  if (!entry || key === undefined || key in mapping) return false;
  mapping[key] = read(text.slice(entry[0].length));
  return mapping[key] !== undefined;
}

/** The items of a block list: inline values, or mappings of them. */
function list(lines: readonly string[]): unknown[] | undefined {
  const bullet = /^ *- /.exec(lines[0] ?? "")?.[0];
  if (!bullet) return undefined;
  const items: unknown[] = [];
  let open: Mapping | undefined;
  for (const line of lines) {
    const text = line.slice(bullet.length);
    if (line.startsWith(bullet)) {
      open = ENTRY.test(text) ? {} : undefined;
      items.push(open ?? (text[0] === " " ? undefined : inline(text)));
    } else if (!open || !line.startsWith(" ".repeat(bullet.length))) return undefined;
    if (open && !put(open, text, inline)) return undefined;
  }
  return items.includes(undefined) ? undefined : items;
}

/** Text that goes on over evenly indented lines: after `>` or `|`, or plainly wrapped. */
function paragraph(value: string, entry: string): string | undefined {
  const rows = entry.split("\n").slice(1);
  while (rows.at(-1) === "") rows.pop();
  const indent = rows[0]?.search(/[^ ]/) ?? 0;
  const texts = rows.map((row) => row.slice(indent));
  const isEven = (row: string): boolean => row.search(/[^ ]/) === indent && !row.endsWith(" ");
  if (indent < 1 || !rows.every(isEven)) return undefined;
  if (/^[>|]-?$/.test(value)) {
    return texts.join(value[0] === ">" ? " " : "\n") + (value.endsWith("-") ? "" : "\n");
  }
  const text = [value, ...texts].join(" ");
  return INDICATOR.test(text) || /: |:$| #/.test(text) ? undefined : text;
}

/** A mapping with lower-case keys whose scalars are all text, as YAML's failsafe schema reads it. */
export function parseSimpleYaml(yaml: string): Mapping | undefined {
  if (yaml.includes("\t")) return undefined;
  const mapping: Mapping = {};
  for (const entry of yaml.split(/\n(?=[^ \n#-])/)) {
    // The lines that are neither blank nor comments, without their trailing spaces.
    const [head, ...rest] = entry.match(/^ *[^ \n#](?:.*[^ \n])?/gm) ?? [];
    const block = (value: string): unknown => (value ? paragraph(value, entry) : list(rest));
    if (head && !put(mapping, head, rest.length > 0 ? block : topValue)) return undefined;
  }
  return mapping;
}
