// An entry point of its own, `@peaks/checks/running`, for supervised programs. Callers need none of it.
export { supervise } from "./programs/supervise.js";
export { type Execution, execute, type Workplace } from "./run/execute.js";
export { aftermath, type Ending } from "./run/perform.js";
export { runSetup } from "./run/setup.js";
