export type { Diagnosis } from "./doctor/diagnose.js";
export { doctor } from "./doctor/doctor.js";
export { skillDoctor } from "./doctor/installation.js";
export { type HookOptions, runHook } from "./hooks/hook.js";
export { statusline } from "./hooks/statusline.js";
export { hostIds, hosts } from "./hosts/all.js";
export { hookEvents } from "./hosts/host.js";
export { type Installed, type InstallOptions, install, uninstall } from "./install.js";
export { runbook } from "./skills/runbook.js";
