export type { Archetype, Confidence } from "./archetype/decide.js";
export { type ArchetypeScan, type ListOptions, scanArchetype } from "./archetype/scan.js";
export { addedConflicts, isAppManifest, type ManifestChange } from "./change/added-conflicts.js";
export { notesForFiles } from "./change/review-notes.js";
export {
  breakingNotes,
  describeItems,
  describeLegacy,
  describeLibrary,
  frameworksAmong,
} from "./documents/phrases.js";
export { systemSections } from "./documents/render.js";
export { ensureScanDocuments, type ProjectOptions, scanProject } from "./documents/write.js";
export { type Library, type LibraryScan, scanLibraries } from "./libraries/scan.js";
export type { StackItem } from "./stack/detect.js";
export { type Profile, type ProjectScan, profileOf } from "./stack/profile.js";
export { surveyProject } from "./survey.js";
export { type ExistingSystem, existingSystemOf, scanExistingSystem } from "./system/scan.js";
