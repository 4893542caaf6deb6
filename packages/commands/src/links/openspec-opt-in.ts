// A file of its own, so that `start` loads this one rule of @peaks/openspec and no other command does.
export { shouldAskOptIn } from "@peaks/openspec";
