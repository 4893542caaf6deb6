export * from "./drive.js";
export { killedAtEachStep } from "./kills.js";
export { debianMavenRepository, junitJars, manifest, runnerProject, testWith } from "./runners.js";
export { keepRunning } from "./running.js";
export { agentFor, library, passWd, planWd, statuses, team } from "./team.js";
export { agentAt, folder, repository, shop, unprivileged } from "./temporary.js";
