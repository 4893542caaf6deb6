import { join } from "node:path";
import type { CliContext } from "../command.js";

/** The folder of the skills that ship with the CLI. */
export function skillSource({ assets }: CliContext): string {
  return join(assets, "skills");
}
