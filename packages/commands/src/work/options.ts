import type { Option } from "../command.js";

export const group = {
  type: "string",
  positional: true,
  required: true,
  id: true,
  describe: "The group's slug",
} as const satisfies Option;

export const id = {
  type: "string",
  positional: true,
  required: true,
  describe: "The work definition, such as WD-01",
} as const satisfies Option;
