export { createContext } from "@peaks/runtime-fs";
export { memoryBlocks, readBlocks } from "./blocks.js";
export { type ListOptions, listMemories, standingRules } from "./list.js";
export { addMemory, extractMemories, forgetMemory, showMemory } from "./manage.js";
export { relevantMemories } from "./relevant.js";
export { type Found, type SearchOptions, searchMemories } from "./search.js";
