export type { Claim, Holder } from "./claims/claim.js";
export { claimHolders, noteStage, owesNews } from "./claims/held.js";
export { holdClaim, reserveIds } from "./claims/take.js";
export { syncLink } from "./link.js";
export { isShared, type Synced, sync, syncIfShared } from "./sync.js";
