import { PeaksError } from "@peaks/runtime-fs";
import { HOST } from "./records.js";

const FIRST_PORT = 8931;
const LAST_PORT = 8949;

/** The ports to try, in order. A first port beyond the usual range is the only one. */
export function portRange(first: number = FIRST_PORT): number[] {
  if (!Number.isInteger(first) || first < 1 || first > 65_535) {
    throw new PeaksError("USAGE", `--port is a number from 1 to 65535, not ${first}.`);
  }
  return Array.from({ length: Math.max(1, LAST_PORT - first + 1) }, (_, index) => first + index);
}

/** Whether a port is free at this moment. Only the server's own bind settles who gets it. */
export function isFree(port: number): Promise<boolean> {
  // Loaded here, so that listing and stopping servers do without it.
  const { createServer } = process.getBuiltinModule("node:net");
  return new Promise((resolve) => {
    const probe = createServer((socket) => socket.destroy());
    probe.once("error", () => resolve(false));
    probe.listen(port, HOST, () => probe.close(() => resolve(true)));
  });
}
