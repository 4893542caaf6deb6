// Installs and builds the workspace with nothing but Node and npm.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..");
export const bundle = join(root, "apps/cli/dist/peaks.cjs");
export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Runs the pinned pnpm through npx. Its output goes to stderr, and a failure ends this process. */
export function pnpm(args) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
  // Inherited from `npm install --global`, these would redirect the nested install.
  for (const name of ["global", "prefix", "force"]) delete env[`npm_config_${name}`];
  const { status } = spawnSync(`npx --yes --prefer-offline ${manifest.packageManager} ${args}`, {
    cwd: root,
    env,
    shell: true,
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}

export function install() {
  pnpm("install --frozen-lockfile --config.confirmModulesPurge=false --loglevel=error");
}

export function build(flags = "") {
  pnpm(`exec turbo run build --output-logs=errors-only --no-update-notifier ${flags}`);
}

export function setup() {
  install();
  build();
}
