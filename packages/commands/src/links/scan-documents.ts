// A file of its own: importing all of @peaks/scan on demand would put every scan in one chunk.
export { ensureScanDocuments } from "@peaks/scan";
