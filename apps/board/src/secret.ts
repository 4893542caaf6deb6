import { randomBytes } from "node:crypto";
import { fileInfo, layout, orAbsent, readText, withLock, writeText } from "@peaks/runtime-fs";

const PATH = `${layout.runtime}/board-secret`;

export function newSecret(): string {
  return randomBytes(16).toString("hex");
}

/** The stored secret, unless another user could have read or chosen it, as in a clone or a shared folder. */
function storedSecret(root: string): string | undefined {
  const [info, user] = [fileInfo(root, PATH), process.getuid?.()];
  // Windows has no such bits. There, the folder's own access list protects the file.
  const isPrivate = user === undefined || (info?.uid === user && (info.mode & 0o077) === 0);
  const text = isPrivate && orAbsent(() => readText(root, PATH));
  return text ? /^[\da-f]{32}$/.exec(text.trim())?.[0] : undefined;
}

/** The secret in a project's board address. It is made once, so that the address survives a restart. */
export async function projectSecret(root: string): Promise<string> {
  return (
    storedSecret(root) ??
    withLock(root, PATH, () => {
      const secret = storedSecret(root) ?? newSecret();
      writeText(root, PATH, `${secret}\n`, { mode: 0o600 });
      return secret;
    })
  );
}
