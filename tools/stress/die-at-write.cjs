// Loaded before the CLI, this kills it between writing a file and giving that file its name.
// A kill timed from outside seldom lands in so short a moment.
const fs = require("node:fs");

const rename = fs.renameSync;
let writesLeft = Number(process.env.DIE_AT_WRITE);

fs.renameSync = (from, to) => {
  if (--writesLeft === 0) process.kill(process.pid, "SIGKILL");
  rename(from, to);
};
