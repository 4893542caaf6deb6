import { join } from "node:path";
import * as v from "valibot";

const CallWithBareName = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({
    method: v.literal("tools/call"),
    params: v.looseObject({
      // These tools read the file that they are given, which is the project's.
      name: v.pipe(
        v.string(),
        v.check((name) => !name.startsWith("browser_run_code")),
      ),
      arguments: v.looseObject({ filename: v.pipe(v.string(), v.regex(/^[^\\/]+$/)) }),
    }),
  }),
);

/**
 * An MCP message whose `filename`, if it is a bare name such as `shot.png`, leads into `folder`. The
 * server would write it to the project root. Any other message is given back as it is.
 */
export function withFileIn(folder: string, message: string): string {
  const { success, output: call } = v.safeParse(CallWithBareName, message);
  if (!success) return message;
  call.params.arguments.filename = join(folder, call.params.arguments.filename);
  return JSON.stringify(call);
}
