import { dirname, join, resolve } from "node:path";
import { type Context, type Env, isProgram, onPath, PeaksError, readJson } from "@peaks/runtime-fs";
import * as v from "valibot";

/** Always scoped: `playwright-mcp` on npm is someone else's program. */
const PACKAGE = "@playwright/mcp";
export const PINNED_SERVER: string = `${PACKAGE}@0.0.88`;

export type Browser = "chromium" | "firefox" | "webkit";

export interface Launcher {
  program: string;
  args: string[];
  /** Whether it may have to fetch the server first. */
  downloads: boolean;
}

const Manifest = v.object({
  bin: v.optional(v.union([v.string(), v.record(v.string(), v.string())]), "cli.js"),
});

/** The script of the copy that Node would load from this folder. */
function installedServer(folder: string): string | undefined {
  const home = join(folder, "node_modules", PACKAGE);
  const bin = readJson(folder, join(home, "package.json"), Manifest)?.bin;
  const script = typeof bin === "object" ? Object.values(bin)[0] : bin;
  if (script) return join(home, script);
  return dirname(folder) === folder ? undefined : installedServer(dirname(folder));
}

/** How to run the server: the project's own copy, else the pinned version through `npx`. */
export function findLauncher({ root, env }: Context, flags: string[]): Launcher {
  const script = installedServer(root);
  if (script) return { program: process.execPath, args: [script, ...flags], downloads: false };
  const args = ["--yes", PINNED_SERVER, ...flags];
  // On Windows `npx` is a batch file, which only a shell could start.
  const windows = process.platform === "win32";
  const npx = onPath(env, windows ? "node_modules/npm/bin/npx-cli.js" : "npx").find(isProgram);
  if (npx && windows) return { program: process.execPath, args: [npx, ...args], downloads: true };
  if (npx) return { program: npx, args, downloads: true };
  throw new PeaksError(
    "NPX_NOT_FOUND",
    `This project has no ${PACKAGE}, and npx is not on the PATH. Install npm, or add ${PINNED_SERVER} to the project.`,
  );
}

/** An installed Chromium, Chrome or Edge. */
export function findChromium(env: Env): string | undefined {
  const names = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
  ];
  const macApps = ["Chromium", "Google Chrome", "Microsoft Edge"];
  const windowsFolders = [env.LOCALAPPDATA, env.ProgramFiles, env["ProgramFiles(x86)"]];
  const windowsPrograms = [
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
  ];
  return [
    ...names.flatMap((name) => onPath(env, name)),
    ...macApps.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...windowsPrograms.flatMap((program) =>
      windowsFolders.flatMap((folder) => (folder ? join(folder, program) : [])),
    ),
  ].find(isProgram);
}

/** The server's arguments that choose the browser, and a warning if there may be none to run. */
export function chooseBrowser(
  { root, env }: Context,
  browser: Browser,
  executablePath: string | undefined = env.PLAYWRIGHT_MCP_EXECUTABLE_PATH,
): { args: string[]; warnings: string[] } {
  const given = executablePath && resolve(root, executablePath);
  if (given && !isProgram(given)) {
    throw new PeaksError("BROWSER_NOT_FOUND", `${executablePath} is not a program.`);
  }
  const program = given || (browser === "chromium" ? findChromium(env) : undefined);
  // Chromium refuses to start its sandbox as root.
  const sandbox = browser === "chromium" && process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const args = ["--browser", browser, ...sandbox];
  if (program) return { args: [...args, "--executable-path", program], warnings: [] };
  const advice =
    browser === "chromium"
      ? "No Chromium, Chrome or Edge was found. Install one and start again, or get Playwright's own build"
      : `${browser} needs Playwright's own build. If it is missing, get it`;
  return { args, warnings: [`${advice} with: npx ${PINNED_SERVER} install-browser ${browser}`] };
}
