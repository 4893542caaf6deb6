import { useEffect, useState } from "preact/hooks";
import type { CardTarget } from "../src/overview/request-detail.js";

// What is open lives in the address, so that a reload or a shared link shows the same.

export function link(fields: Record<string, string>): string {
  return `#${new URLSearchParams(fields)}`;
}

export function requestLink({ requestId, sessionId, worktree }: CardTarget): string {
  return link({ requestId, sessionId, ...(worktree && { worktree }) });
}

export function useRoute(): Record<string, string> {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export function closeRoute(): void {
  location.hash = "/";
}
