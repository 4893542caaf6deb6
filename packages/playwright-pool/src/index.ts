export { createContext } from "@peaks/runtime-fs";
export { deadRecords, listServers } from "./list.js";
export { findChromium } from "./programs.js";
export type { Server } from "./records.js";
export type { Started, StartOptions } from "./start.js";
export { startServer } from "./start.js";
export type { StopOptions, Stopped } from "./stop.js";
export { stopServers } from "./stop.js";
export { terminalId } from "./terminal.js";
