import type { Context } from "@peaks/runtime-fs";
import type { ListOptions } from "@peaks/scan";
import { scanExistingSystem, systemSections } from "@peaks/scan";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

export function existingSystem(ctx: Context, args: ListOptions): Reply {
  return reply(scanExistingSystem(ctx, args), (system) =>
    systemSections(system).flatMap(([title, items]) => {
      const lines = items.filter(Boolean).map((item) => `  ${item}`);
      return [title, ...(lines.length > 0 ? lines : ["  none found"])];
    }),
  );
}
