export type { Change } from "./changes.js";
export { type HookEvent, type Host, type HostId, hookEvents, hostIds, hosts } from "./hosts.js";
export {
  type Installed,
  type InstallOptions,
  install,
  installCommand,
  NOT_ON_PATH,
  uninstall,
} from "./install.js";
export { allPlaces, mentionsHooks, type Place, shown, skillFolders } from "./places.js";
export { hookedEvents, requireSettings } from "./settings/entries.js";
export { PLACEHOLDER } from "./skills/commands.js";
export { readCopy, readSkill, type Skill, shippedSkills, skillNames } from "./skills/files.js";
export { lintSkill, type ParseCommand } from "./skills/lint.js";
export { type Runbook, runbook } from "./skills/runbook.js";
