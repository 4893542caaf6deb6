import { ava } from "./ava.js";
import { bun } from "./bun.js";
import { cargo } from "./cargo.js";
import { go } from "./go.js";
import { jest, vitest } from "./jest.js";
import { mocha } from "./mocha.js";
import { nodeTap } from "./node-tap.js";
import { nodeTest } from "./node-test.js";
import type { Runner } from "./runner.js";
import { tape } from "./tape.js";

export const withReaders: readonly Runner[] = [
  vitest,
  jest,
  mocha,
  ava,
  tape,
  nodeTest,
  bun,
  go,
  cargo,
];

/** The runners whose calls are rewritten. The tap knows only these, so that it loads quickly. */
export const tapped: readonly Omit<Runner, "read">[] = [...withReaders, nodeTap];
