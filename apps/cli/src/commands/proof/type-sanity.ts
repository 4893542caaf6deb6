import { typeSanity } from "@peaks/workflow";
import { type HandlerOf, handler } from "../../shell/command.js";

export const sanity: HandlerOf<typeof typeSanity> = handler(
  typeSanity,
  ({ consistent, type, rationale }) => [consistent && `The type ${type} fits. ${rationale}`],
);
