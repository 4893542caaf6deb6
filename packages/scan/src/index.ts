export type { Archetype, Confidence } from "./archetype/decide.js";
export { type ArchetypeScan, type ListOptions, scanArchetype } from "./archetype/scan.js";
export { addedConflicts, type ManifestChange } from "./change/added-conflicts.js";
export { notesForFiles } from "./change/review-notes.js";
export {
  describeItems,
  describeLegacy,
  describeLibrary,
  frameworksAmong,
} from "./documents/phrases.js";
export { systemSections } from "./documents/render.js";
export { ensureScanDocuments, type ProjectOptions, scanProject } from "./documents/write.js";
export { breakingNotes } from "./libraries/breaking-changes.js";
export { type Library, type LibraryScan, scanLibraries } from "./libraries/scan.js";
export type { StackItem } from "./stack/detect.js";
export { type Profile, type ProjectScan, profileOf } from "./stack/profile.js";
export { surveyProject } from "./survey.js";
export { type ExistingSystem, existingSystemOf, scanExistingSystem } from "./system/scan.js";
