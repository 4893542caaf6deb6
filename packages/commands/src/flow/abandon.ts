import { abandon } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";
import { stepText } from "./step-text.js";

export const giveUp: HandlerOf<typeof abandon> = handler(abandon, stepText);
