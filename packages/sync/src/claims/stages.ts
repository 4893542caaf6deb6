/** The statuses that a work definition's file stores, in order. */
export const stages = ["DRAFT", "SPECIFYING", "SPECIFIED", "IMPLEMENTING", "COMPLETE"] as const;
export type Stage = (typeof stages)[number];

/** Whether someone is at work on a definition with this status. */
export const isUnderWay = (status: string): boolean =>
  status === "SPECIFYING" || status === "IMPLEMENTING";
