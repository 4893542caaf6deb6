export * from "./drive.js";
export { debianMavenRepository, junitJars, manifest, runnerProject, testWith } from "./runners.js";
export { keepRunning } from "./running.js";
export { agentAt, folder, repository, shop, unprivileged } from "./temporary.js";
