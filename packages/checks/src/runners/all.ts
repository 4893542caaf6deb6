import { gradle, maven } from "./jvm.js";
import { nodeTap } from "./node-tap.js";
import { readNodeTapReport } from "./node-tap-report.js";
import { pytest } from "./pytest.js";
import type { Runner } from "./runner.js";
import { withReaders } from "./tapped.js";

export const runners: readonly Runner[] = [
  ...withReaders,
  { ...nodeTap, read: readNodeTapReport },
  pytest,
  maven,
  gradle,
];
