import { fstatSync, readFileSync } from "node:fs";

/** What a host sends. A person at a terminal sends nothing, and is not waited for. */
export function hostInput(args: { project?: string }): { input: string; pinned: boolean } {
  const input = fstatSync(0).isCharacterDevice() ? "" : readFileSync(0, "utf8");
  return { input, pinned: args.project !== undefined };
}
