import type { Unit } from "../survey.js";

/** One reason to believe that a project has a UI, or a server. */
export interface Evidence {
  /** The framework, or the kind of code. */
  name: string;
  /** The file that shows it. */
  path: string;
  unit: Unit;
  /** Whether it rests on more than a hint. */
  firm: boolean;
}
