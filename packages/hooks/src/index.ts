export { type HookOptions, runHook } from "./hook.js";
export { type Status, statusline } from "./statusline.js";
