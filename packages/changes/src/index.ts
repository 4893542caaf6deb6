export { classifier, classify, type FileClass, fileClasses, globMatcher } from "./classes.js";
export { isRootImage, strayHome } from "./strays.js";
export { isPackageJson, keepTexts } from "./texts.js";
export { type Change, openTree, type Tree } from "./tree.js";
