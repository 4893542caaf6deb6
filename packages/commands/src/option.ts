/** One flag or positional argument. Its key is camelCase, and its flag the same in kebab-case. */
export interface Option {
  /** A `list` takes several values, or its flag again. A `count` is a whole number, zero or more. */
  type: "string" | "boolean" | "count" | "list";
  describe: string;
  required?: true;
  /** Positional arguments are taken in the order of their keys. */
  positional?: true;
  choices?: readonly string[];
  /** What completion offers for a value that is not held to `choices`. */
  suggestions?: readonly string[];
  /** A value for the example of a command that gives none of its own. */
  sample?: string;
  /** The value is an id, and anything else is `INVALID_ID`. */
  id?: true;
}

export type Options = Readonly<Record<string, Option>>;

type Text<O> = O extends { choices: readonly (infer Choice)[] } ? Choice : string;
type Scalar<O> = O extends { type: "count" } ? number : Text<O>;
type Value<O> = O extends { type: "boolean" }
  ? boolean
  : O extends { type: "list" }
    ? Text<O>[]
    : Scalar<O> | (O extends { required: true } ? never : undefined);

export type Args<O extends Options> = { -readonly [Key in keyof O]: Value<O[Key]> };

export type Typed<Type> = { type: Type; describe: string };

export const flag = (describe: string): Typed<"boolean"> => ({ type: "boolean", describe });
export const text = (describe: string): Typed<"string"> => ({ type: "string", describe });
export const count = (describe: string): Typed<"count"> => ({ type: "count", describe });
export const list = (describe: string): Typed<"list"> => ({ type: "list", describe });
export const id = (describe: string): Typed<"string"> & Option => ({ ...text(describe), id: true });

export function oneOf<const Choices extends readonly string[]>(
  choices: Choices,
  describe: string,
): Typed<"string"> & { choices: Choices } {
  return { ...text(describe), choices };
}

export function required<O extends Option>(option: O): O & { required: true } {
  return { ...option, required: true };
}

/** A word of the command line that may be left out, such as the group in `peaks work resume`. */
export function positional<O extends Option>(option: O): O {
  return { ...option, positional: true };
}

/** A required word of the command line, such as the title in `peaks work add <group> <title>`. */
export function argument<O extends Option>(option: O, sample?: string): O & { required: true } {
  return required(positional({ ...option, sample }));
}

export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
