export { redact } from "@peaks/text";
export { rename } from "./busy.js";
export { commonGitFolder, gitFolder, gitHome, mainCheckout, otherCheckouts } from "./checkouts.js";
export { parseConfig, readConfig } from "./config/read.js";
export { type Checks, type Config, FileClasses } from "./config/schema.js";
export { resolveInside } from "./contain.js";
export { type Context, type ContextOptions, createContext, type Env } from "./context.js";
export {
  attempt,
  caught,
  damagedFile,
  errorCode,
  errorMessage,
  orAbsent,
  orWarn,
  PeaksError,
  repairable,
  writing,
} from "./errors.js";
export { isKnownAlive, ownName } from "./holder.js";
export { parseId, requirePortableId } from "./ids.js";
export { FORMAT_VERSION, formatJson, parseData, parseJson, readJson } from "./json.js";
export { layout, rootMarkers, standardsLayout } from "./layout.js";
export { findLeftovers, isDead } from "./leftovers.js";
export { ensureLines } from "./lines.js";
export { clearLeftovers, withLock } from "./lock.js";
export { findProgram, isProgram, onPath } from "./programs.js";
export {
  exists,
  fileInfo,
  listFiles,
  listFolders,
  listVisible,
  MAX_DOCUMENT_BYTES,
  readText,
  requireText,
} from "./read.js";
export { readInto, readListed } from "./read-bytes.js";
export { relocatePaths } from "./relocate.js";
export type { Report } from "./report.js";
export { findRoot, findWorkTree, hasWorkflowFolder, isWithin, relativePath } from "./root.js";
export { withTempFiles } from "./temporary.js";
export { editAll, type FileEdit } from "./transaction.js";
export { editText, updateJson, updateText } from "./update.js";
export { appendLine, isTempFile, makeFolder, move, remove, writeJson, writeText } from "./write.js";
