import type { Link } from "@peaks/workflow";

/** The features that take part in every request that a command moves. */
export async function loadLinks(): Promise<readonly Link[]> {
  return (await import("./all.js")).links;
}
