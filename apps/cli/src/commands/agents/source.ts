import { join } from "node:path";

/** The build copies the skills to a folder beside the bundle's chunks. */
export const source: string = join(__dirname, "skills");
