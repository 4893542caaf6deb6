export { type Dashboard, dashboard } from "./overview/dashboard.js";
export { watchProject } from "./overview/watch.js";
export { readRequestDetail } from "./request/detail.js";
export { startBoard } from "./server.js";
