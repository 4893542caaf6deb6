import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Socket } from "node:net";

/** The two ends of a loopback connection, as the server sees them. */
type Connection = Pick<Socket, "localPort" | "remotePort">;

function tcpSockets(): string[][] {
  return ["/proc/net/tcp", "/proc/net/tcp6"].flatMap((table) => {
    try {
      const lines = readFileSync(table, "utf8").split("\n");
      return lines.map((line) => line.trim().split(/ +/));
    } catch {
      return [];
    }
  });
}

/** Linux lists every socket with its user. Root counts as this one. */
function byProc({ localPort, remotePort }: Connection): boolean {
  // An address there ends in its port, in hexadecimal: `0100007F:22E3`.
  const portOf = (address = ""): number => Number.parseInt(address.slice(-4), 16);
  return tcpSockets().some(
    ([, from, to, , , , , user]) =>
      portOf(from) === remotePort &&
      portOf(to) === localPort &&
      ![0, process.geteuid?.()].includes(Number(user)),
  );
}

/** Among this user's sockets, `lsof` shows the server's end of the connection, and not the client's. */
function byLsof({ localPort, remotePort }: Connection): boolean {
  const args = ["-nP", "-a", "-u", `${process.geteuid?.()}`, `-iTCP:${remotePort}`, "-Fn"];
  const { stdout } = spawnSync("lsof", args, { encoding: "utf8", timeout: 5000 });
  const has = (from?: number, to?: number): boolean =>
    new RegExp(`:${from}->.*:${to}$`, "m").test(stdout ?? "");
  return has(localPort, remotePort) && !has(remotePort, localPort);
}

/** Whether a loopback connection comes from another user. Windows does not tell. */
export function isAnotherUsers(connection: Connection, system: string = process.platform): boolean {
  return system === "linux" ? byProc(connection) : system !== "win32" && byLsof(connection);
}
