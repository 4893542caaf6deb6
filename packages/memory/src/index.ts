export { createContext } from "@peaks/runtime-fs";
export { memoryBlocks, readBlocks } from "./blocks.js";
export type { ListOptions } from "./list.js";
export { listMemories, standingRules } from "./list.js";
export { addMemory, extractMemories, forgetMemory, showMemory } from "./manage.js";
export { relevantMemories } from "./relevant.js";
export type { Found, SearchOptions } from "./search.js";
export { searchMemories } from "./search.js";
