import { layout } from "./layout.js";

/** Rewrites the runtime paths in another checkout's result, so that they lead there from here. */
export function relocatePaths(result: unknown, checkout: string): void {
  if (!(result instanceof Object) || checkout === ".") return;
  for (const [key, value] of Object.entries(result)) {
    const isPath = typeof value === "string" && value.startsWith(`${layout.runtime}/`);
    if (isPath) Object.assign(result, { [key]: `${checkout}/${value}` });
    else relocatePaths(value, checkout);
  }
}
