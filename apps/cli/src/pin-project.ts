import type { Reply } from "@peaks/commands";
import { quote } from "@peaks/text";

/** Adds `--project` to a reply's commands, so that they run as printed from outside the project. Those that hold the text `except` need none. */
export function pinProject(reply: Reply, root: string, except?: string): void {
  const pin = (line: string): string =>
    line.startsWith("peaks ") && !line.includes(" --project ") && !(except && line.includes(except))
      ? `${line} --project ${quote(root)}`
      : line;
  const seen = new Set<object>();
  const visit = (value: unknown): void => {
    if (!(value instanceof Object) || seen.has(value)) return;
    seen.add(value);
    if ("command" in value && typeof value.command === "string") value.command = pin(value.command);
    Object.values(value).forEach(visit);
  };
  visit(reply.data);
  reply.nextActions = reply.nextActions?.map(pin);
}
