import { dispatchLink, workLink } from "@peaks/work";
import type { Link } from "@peaks/workflow";
import { memoryLink } from "./memory.js";
import { openspecLink } from "./openspec.js";
import { scanLink } from "./scan.js";

/** In the order in which they speak. Each imports its feature only once it knows that it applies. */
export const links: readonly Link[] = [memoryLink, scanLink, openspecLink, workLink, dispatchLink];
