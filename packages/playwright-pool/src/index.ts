export { type DeadRecord, deadRecords, listServers } from "./list.js";
export { type Browser, findChromium } from "./programs.js";
export type { Server } from "./records.js";
export { type Started, type StartOptions, startServer } from "./start.js";
export { type StopOptions, type Stopped, stopServers } from "./stop.js";
export { terminalId } from "./terminal.js";
