export { createContext } from "@peaks/runtime-fs";
export type { Server, StopOptions, Stopped } from "./pool.js";
export { deadRecords, listServers, stopServers, terminalId } from "./pool.js";
export { findChromium } from "./programs.js";
export { type Started, type StartOptions, startServer } from "./start.js";
