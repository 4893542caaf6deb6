export { proveBranch } from "./branch.js";
export type { EarlierFailure } from "./history.js";
export { proveChange } from "./prove-change.js";
export { borrow } from "./scratch/borrow.js";
