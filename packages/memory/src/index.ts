export { memoryBlocks, readBlocks } from "./blocks.js";
export { type Extraction, extractMemories } from "./extract.js";
export { type Listing, type ListOptions, listMemories, standingRules } from "./list.js";
export { addMemory, forgetMemory, showMemory } from "./manage.js";
export { relevantMemories } from "./relevant.js";
export { type Found, type SearchOptions, searchMemories } from "./search.js";
