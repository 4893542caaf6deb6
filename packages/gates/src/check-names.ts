// A check is named after its kind: `test` in the root, and `ui:test` in the project in `ui/`.

export function kindOf(check: string): string {
  return check.slice(check.lastIndexOf(":") + 1);
}

/** The name of the same project's check of another kind. */
export function sibling(check: string, kind: string): string {
  return check.slice(0, check.lastIndexOf(":") + 1) + kind;
}
