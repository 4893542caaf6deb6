import { library, programs } from "../../tsup.library.ts";

export default [
  { ...library, entry: ["src/index.ts", "src/running.ts"], clean: false },
  programs("supervisor", "tap"),
];
