import type { RequestType } from "@peaks/artifacts";
import { route } from "@peaks/gates";
import { type Reply, reply } from "../../shell/command.js";
import { aligned } from "../../shell/text.js";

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
