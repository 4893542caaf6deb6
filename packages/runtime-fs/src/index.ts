export { commonGitFolder, mainCheckout, otherCheckouts } from "./checkouts.js";
export { commandLine, quote } from "./command-line.js";
export { resolveInside } from "./contain.js";
export { type Context, type ContextOptions, createContext, type Env } from "./context.js";
export {
  attempt,
  damagedFile,
  errorCode,
  errorMessage,
  orWarn,
  PeaksError,
  repairable,
} from "./errors.js";
export { hashText } from "./hash.js";
export { fileStem, isId, parseId, refuseCaseClash, slugify } from "./ids.js";
export { FORMAT_VERSION, formatJson, parseData, parseJson, readJson } from "./json.js";
export { layout, rootMarkers, standardsLayout } from "./layout.js";
export { findLeftovers, isAbandoned } from "./leftovers.js";
export { clearLeftovers, withLock } from "./lock.js";
export { findProgram, isProgram, onPath } from "./programs.js";
export { exists, fileInfo, listFiles, listFolders, MAX_DOCUMENT_BYTES, readText } from "./read.js";
export { hasSecret, redact } from "./redact.js";
export { relocatePaths } from "./relocate.js";
export { count, cut, nameSome, type Report } from "./report.js";
export { findRoot, findWorkTree, hasWorkflowFolder, relativePath } from "./root.js";
export { withTempFiles } from "./temporary.js";
export { editText, type TextChange, updateJson, updateText } from "./update.js";
export { appendLine, isTempFile, makeFolder, move, remove, writeJson, writeText } from "./write.js";
