import { bun } from "./bun.js";
import { cargo } from "./cargo.js";
import { go } from "./go.js";
import { jest, vitest } from "./jest.js";
import { gradle, maven } from "./jvm.js";
import { mocha } from "./mocha.js";
import { nodeTest } from "./node-test.js";
import { pytest } from "./pytest.js";
import type { Runner } from "./runner.js";
import { tape } from "./tape.js";

/** The runners whose calls are rewritten. The tap knows only these, so that it loads quickly. */
export const tapped: readonly Runner[] = [vitest, jest, mocha, tape, nodeTest, bun, go, cargo];

export const runners: readonly Runner[] = [...tapped, pytest, maven, gradle];
