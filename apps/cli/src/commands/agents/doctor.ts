import { doctor } from "@peaks/doctor";
import { type Handler, handler } from "../../shell/command.js";
import { diagnosisText } from "./diagnosis-text.js";
import { source } from "./source.js";

export const checkUp: Handler<object> = handler((ctx) => doctor(ctx, { source }), diagnosisText);
