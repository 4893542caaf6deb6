import { doctor } from "@peaks/agents";
import type { Handler } from "../command.js";
import { handler } from "../command.js";
import { diagnosisText } from "./diagnosis-text.js";
import { skillSource } from "./source.js";

export const checkUp: Handler<object> = handler(
  (ctx) => doctor(ctx, { source: skillSource(ctx) }),
  diagnosisText,
);
