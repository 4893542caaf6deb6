import { readFileSync } from "node:fs";
import type { Socket } from "node:net";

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

/** Whether a loopback connection comes from a user other than this one and root. Only Linux tells. */
export function isAnotherUsers({ localPort, remotePort }: Socket): boolean {
  // An address there ends in its port, in hexadecimal: `0100007F:22E3`.
  const portOf = (address = ""): number => Number.parseInt(address.slice(-4), 16);
  return tcpSockets().some(
    ([, from, to, , , , , user]) =>
      portOf(from) === remotePort &&
      portOf(to) === localPort &&
      ![0, process.geteuid?.()].includes(Number(user)),
  );
}
