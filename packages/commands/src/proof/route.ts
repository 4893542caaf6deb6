import { route } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import type { Reply } from "../command.js";
import { reply } from "../command.js";
import { aligned } from "../text.js";

export function showRoute(
  _: unknown,
  { type, mode = "solo" }: { type: RequestType; mode?: "solo" | "team" },
): Reply {
  return reply({ data: { type, mode, steps: route(type, mode) } }, ({ steps }) =>
    aligned(
      steps.map(({ id, role, handoverFrom, evidence }) => [
        id,
        handoverFrom ? `${handoverFrom} → ${role}` : role,
        evidence.join(", "),
      ]),
    ),
  );
}
