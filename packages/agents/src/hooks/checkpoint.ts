// A file of its own, so that a hook loads the workflow only when there is something to save.
export { checkpointSession, recordSession } from "@peaks/workflow";
