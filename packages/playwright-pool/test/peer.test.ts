import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { findProgram } from "@peaks/runtime-fs";
import { expect, test } from "vitest";
import { isAnotherUsers } from "../src/peer.js";

test.runIf(process.getuid?.() === 0 && findProgram(process.env, "lsof"))(
  "where there is no /proc, lsof tells another user's connection",
  async () => {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const { port } = server.address() as AddressInfo;
    const isStranger = async (user: number) => {
      const script = `process.setuid(${user}); net.connect(${port}, "127.0.0.1").resume()`;
      spawn(process.execPath, ["-e", script], { cwd: "/" });
      const [socket] = await once(server, "connection");
      const answer = isAnotherUsers(socket, "darwin");
      socket.end();
      return answer;
    };
    expect([await isStranger(0), await isStranger(65534)]).toEqual([false, true]);
    server.close();
  },
);
