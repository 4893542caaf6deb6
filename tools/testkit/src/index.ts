export * from "./drive.js";
export { agentAt, folder, repository, shop } from "./temporary.js";
