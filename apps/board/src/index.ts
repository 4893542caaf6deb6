export { type Dashboard, dashboard } from "./overview/dashboard.js";
export { watchProject } from "./overview/watch.js";
export { startBoard } from "./server.js";
