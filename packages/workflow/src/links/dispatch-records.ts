// Importing this, rather than the package, loads only the code that settles dispatches.
export { settleDispatches } from "@peaks/dispatch";
