export * from "./drive.js";
export { keepRunning } from "./running.js";
export { agentAt, folder, repository, shop, unprivileged } from "./temporary.js";
