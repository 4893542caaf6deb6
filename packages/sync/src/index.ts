export type { Claim } from "./claims/claim.js";
export {
  claimHolders,
  completedElsewhere,
  type Holder,
  noteStage,
  owesNews,
} from "./claims/held.js";
export { isUnderWay, type Stage, stages } from "./claims/stages.js";
export { holdClaim, reserveIds } from "./claims/take.js";
export { syncLink } from "./link.js";
export { isShared, type Synced, sync, syncIfShared } from "./sync.js";
