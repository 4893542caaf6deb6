import { useEffect, useRef, useState } from "preact/hooks";
import type { CardTarget } from "../src/overview/request-detail.js";
import type { Api } from "../src/server.js";

const MINUTE_MS = 60_000;
const RETRY_MS = 1000;

/** The page's one connection. `revision` counts the times that the project may have changed. */
export const connection = { revision: 0, connected: true };

/**
 * Listens to the server, and gives the function that has everything on the page ask again. A hidden
 * tab hangs up, as a browser allows a site only six connections, and catches up when it is shown.
 */
export function listen(redraw: () => void): () => void {
  let events: EventSource | undefined;
  let timer: number | undefined;
  const changed = (): void => {
    connection.revision += 1;
    redraw();
  };
  const connect = (): void => {
    events?.close();
    clearTimeout(timer);
    if (document.hidden) return;
    events = new EventSource("/events");
    events.onmessage = changed;
    events.onopen = () => {
      connection.connected = true;
      changed();
    };
    events.onerror = () => {
      connection.connected = false;
      redraw();
      events?.close();
      timer = window.setTimeout(connect, RETRY_MS);
    };
  };
  connect();
  document.addEventListener("visibilitychange", connect);
  return changed;
}

/** Draws again each minute, so that ages stay right, and calls `also` if it is given. */
export function useClock(also?: () => void): void {
  const [minute, setMinute] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => {
      setMinute(minute + 1);
      also?.();
    }, MINUTE_MS);
    return () => clearTimeout(timer);
  }, [minute, also]);
}

export interface Answer<Data> {
  data?: Data;
  error?: string;
}

/** Asks the server, and asks again after each change. Only one question is under way at a time. */
export function useApi<Name extends keyof Api>(
  name: Name,
  query: Record<string, string> = {},
): Answer<Api[Name]> {
  const url = `/api/${name}?${new URLSearchParams(query)}`;
  const { revision } = connection;
  const [answer, setAnswer] = useState<Answer<Api[Name]>>({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    // An answer from before the page listens could miss a change.
    let wanted = revision > 0;
    const ask = async (): Promise<void> => {
      if (!wanted) return;
      const response = await fetch(url);
      const body = await response.json();
      setAnswer(response.ok ? { data: body } : { error: body.message });
    };
    // With the server gone, the last answer stays and the header says so.
    queue.current = queue.current.then(ask).catch(() => {});
    return () => {
      wanted = false;
    };
  }, [url, revision]);
  return answer;
}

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
