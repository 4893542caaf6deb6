export type { Api } from "./api.js";
export { type Board, type BoardOptions, startBoard } from "./server.js";
