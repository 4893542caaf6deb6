/** Where OpenSpec keeps things, relative to the project root. */
export const paths = {
  home: "openspec",
  config: "openspec/config.yaml",
  schemas: "openspec/schemas",
  specs: "openspec/specs",
  changes: "openspec/changes",
  archive: "openspec/changes/archive",
} as const;

/** The file in a change's folder that holds its settings. */
export const METADATA = ".openspec.yaml";

export const DEFAULT_SCHEMA = "spec-driven";

export const changeFolder = (id: string): string => `${paths.changes}/${id}`;
export const specPath = (capability: string): string => `${paths.specs}/${capability}/spec.md`;
