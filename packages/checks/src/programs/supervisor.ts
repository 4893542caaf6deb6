// The program that runs one check.
import { performCheck } from "../run/perform.js";
import { supervise } from "./supervise.js";

supervise(performCheck);
