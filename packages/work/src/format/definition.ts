import { damagedFile, type PeaksError, parseData } from "@peaks/runtime-fs";
import type { Memo } from "@peaks/runtime-fs/cache";
import { oneLine, plain, redact } from "@peaks/text";
import * as v from "valibot";
import { type Stage, stageOf, wdIdOf } from "./terms.js";
import { isBlank, listOf, parseHeader, yamlText } from "./yaml.js";

/** Something that a WD or a group needs, or that a WD produces. */
export interface Dependency {
  type: string;
  ref: string;
  /** The state that it must be in, if one is asked for. */
  state?: string;
}

function dependency(typed: string, named: string, state?: string): Dependency {
  const type = plain(typed).toLowerCase();
  return {
    type,
    ref: (type === "wd" && wdIdOf(named)) || plain(named),
    state: isBlank(state) ? undefined : state && plain(state),
  };
}

const text = v.optional(v.string());

const Reference: v.GenericSchema<unknown, Dependency> = v.pipe(
  v.object({
    type: v.string(),
    ref: text,
    path: text,
    slug: text,
    required_state: text,
    required_status: text,
  }),
  v.transform(({ type, ref, path, slug, required_state, required_status }) =>
    dependency(type, ref ?? path ?? slug ?? "", required_state ?? required_status),
  ),
);

/** A dependency written as `WD-01` or `spec:a.b`. Other text is a fault, so that none is missed. */
const Shorthand = v.pipe(
  v.string(),
  v.regex(
    /^(wd-|\w+:)[^\s,]+$/i,
    'write it as { type: wd, ref: "WD-01", required_state: COMPLETE }',
  ),
  v.transform((item) => {
    const colon = item.indexOf(":");
    return dependency(colon < 0 ? "wd" : item.slice(0, colon), item.slice(colon + 1));
  }),
);

export const Dependency: v.GenericSchema<unknown, Dependency> = v.lazy((item) =>
  typeof item === "string" ? Shorthand : Reference,
);

/** Real `produces` lists also hold notes, which give `undefined`. */
const Product = v.fallback(v.optional(Reference), undefined);

export function dependencyKey({ type, ref }: Dependency): string {
  return `${type}:${ref}`;
}

/** A work definition as its file states it. */
export interface Definition {
  id: string;
  path: string;
  title: string;
  /** The stored status as typed, in upper case. Empty if there is none. */
  stored: string;
  stage: Stage;
  /** The type of the request that carries it out. */
  type?: string;
  domains: string[];
  deps: Dependency[];
  produces: Dependency[];
  body: string;
  /** Why the file cannot be understood. Nothing else is known of such a WD. */
  damage?: PeaksError;
}

const Header = v.object({
  id: v.optional(v.string(), ""),
  title: v.optional(v.string(), ""),
  status: v.optional(v.string(), ""),
  type: v.optional(v.string()),
  domains: v.fallback(listOf(v.string()), []),
  artifact_deps: listOf(Dependency),
  // What people write for the same, as a draft has `needs`.
  needs: listOf(Dependency),
  depends_on: listOf(Dependency),
  blocked_by: listOf(Dependency),
  produces: listOf(Product),
});

/** The WD in a file's text, or `undefined` if it has no `id`. */
export async function parseDefinition(
  path: string,
  text: string,
  known?: Memo<unknown>,
): Promise<Definition | undefined> {
  const { header, body } = await parseHeader(path, text, known);
  const fields = parseData(path, Header, header);
  const { title, status, type, domains } = fields;
  if (text.trim() === "") throw damagedFile(path, "it is empty.");
  if (fields.id === "") return undefined;
  const id = wdIdOf(fields.id);
  if (!id) throw damagedFile(path, "its id is not of the form WD-01.");
  return {
    id,
    path,
    title: title.replace(/\s+/g, " ").trim() || id,
    stored: plain(status).toUpperCase(),
    stage: stageOf(status) ?? "DRAFT",
    type: type && plain(type).toLowerCase(),
    domains,
    deps: fields.artifact_deps.concat(fields.needs, fields.depends_on, fields.blocked_by),
    produces: fields.produces.filter((product) => product !== undefined),
    body,
  };
}

export interface NewDefinition {
  id: string;
  title: string;
  summary?: string;
  acceptance: readonly string[];
  needs: readonly string[];
  type?: string;
}

/** Users' text on one line, where it can open no heading, comment or code fence. */
export function prose(text: string): string {
  return oneLine(redact(text)).replace(/^(#|```|~~~)/, "\\$1");
}

/** The text of a new WD's file. */
export function definitionText(group: string, wd: NewDefinition): string {
  const deps = wd.needs.map((id) => `  - { type: wd, ref: "${id}", required_state: COMPLETE }`);
  return [
    "---",
    `id: ${wd.id}`,
    `title: ${yamlText(oneLine(redact(wd.title)))}`,
    `group: ${yamlText(group)}`,
    "status: DRAFT",
    ...(wd.type ? [`type: ${wd.type}`] : []),
    "domains: []",
    ...(deps.length > 0 ? ["artifact_deps:", ...deps] : ["artifact_deps: []"]),
    "produces: []",
    "---",
    "",
    "## Summary",
    "",
    prose(wd.summary || wd.title),
    "",
    "## Acceptance Criteria",
    "",
    ...wd.acceptance.map((item) => `- ${prose(item)}`),
    ...(wd.acceptance.length > 0 ? [""] : []),
  ].join("\n");
}
