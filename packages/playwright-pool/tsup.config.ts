import { library, programs } from "../../tsup.library.ts";

export default [{ ...library, clean: false }, programs("playwright-preload")];
