import { plain } from "@peaks/text";
import * as v from "valibot";
import { wdIdOf } from "./ids.js";
import { isBlank } from "./yaml.js";

/** Something that a WD or a group needs, or that a WD produces. */
export interface Dependency {
  type: string;
  ref: string;
  /** The state that it must be in, if one is asked for. */
  state?: string;
}

function dependency(typed: string, named: string, state?: string): Dependency {
  const [type, ref] = [plain(typed).toLowerCase(), plain(named)];
  return {
    type,
    ref: (type === "wd" && wdIdOf(ref)) || ref,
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
  v.transform((item) =>
    dependency(
      item.type,
      item.ref ?? item.path ?? item.slug ?? "",
      item.required_state ?? item.required_status,
    ),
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

const Ignored = v.pipe(
  v.unknown(),
  v.transform(() => undefined),
);
const Lenient = v.fallback(v.optional(Reference), undefined);

/** Real `produces` lists also hold notes, which give `undefined`. */
export const Product: v.GenericSchema<unknown, Dependency | undefined> = v.lazy((item) =>
  typeof item === "string" ? Ignored : Lenient,
);

export function dependencyKey({ type, ref }: Dependency): string {
  return `${type}:${ref}`;
}
