import { typeSanity } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";

export const sanity: HandlerOf<typeof typeSanity> = handler(
  typeSanity,
  ({ consistent, type, rationale }) => [consistent && `The type ${type} fits. ${rationale}`],
);
