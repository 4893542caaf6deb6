import { writeSync } from "node:fs";
import { errorCode, errorMessage } from "@peaks/runtime-fs";

/** Writes to stdout (1) or stderr (2). A closed pipe, as after `| head`, and a failed stderr are ignored. */
export function print(stream: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  const slowWay = (): NodeJS.WriteStream => (stream === 1 ? process.stdout : process.stderr);
  // The Windows console needs the stream to translate UTF-8.
  if (process.platform === "win32") return void slowWay().write(bytes);
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(stream, bytes, written);
  } catch (error) {
    if (errorCode(error) === "EAGAIN") slowWay().write(bytes.subarray(written));
    else if (errorCode(error) !== "EPIPE" && stream === 1) {
      print(2, `peaks: the command ran, but its output was lost (${errorMessage(error)}).\n`);
      process.exit(1);
    }
  }
}
