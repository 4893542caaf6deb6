// Importing this, rather than the package, loads only the code that reads the records.
export { unreported } from "@peaks/dispatch";
