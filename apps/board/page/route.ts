// What is open lives in the address, so that a reload or a shared link shows the same. Each entry of
// the browser's history knows how many steps it is from the bare board, so that closing can go back
// there, and Back does not open it again.
import { useEffect, useState } from "preact/hooks";
import type { CardTarget } from "../src/overview/card.js";

export type Route = Record<string, string>;

export function link(route: Route): string {
  return `#${new URLSearchParams(route)}`;
}

export function requestRoute({ requestId, sessionId, worktree }: CardTarget): Route {
  return { requestId, sessionId, ...(worktree && { worktree }) };
}

export function currentRoute(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** Gives a page that was opened by a link the history that clicking there would have left. */
function rebuildHistory(): void {
  const { doc, ...under } = currentRoute();
  const routes = [under, ...(doc ? [{ ...under, doc }] : [])];
  history.replaceState(0, "", location.pathname);
  for (const route of routes.filter((each) => Object.keys(each).length > 0))
    history.pushState(history.state + 1, "", link(route));
}

if (history.state === null) rebuildHistory();
let depth: number = history.state;

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    addEventListener("popstate", () => {
      if (history.state === null) history.replaceState(depth + 1, "");
      depth = history.state;
      setRoute(currentRoute());
    });
  }, []);
  return route;
}

export function closeAll(): void {
  if (depth > 0) history.go(-depth);
}

/** State that lasts for as long as the tab, through a reload too. */
export function useRemembered(key: string, initial: boolean): [boolean, (value: boolean) => void] {
  const [value, setValue] = useState(
    () => (sessionStorage.getItem(key) ?? `${initial}`) === "true",
  );
  const remember = (next: boolean): void => {
    if (next !== value) sessionStorage.setItem(key, `${next}`);
    setValue(next);
  };
  return [value, remember];
}
