// Builds the CLI when npm packs this repository, or installs it from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { bundle, install, manifest, pnpm, root } from "./workspace.mjs";

const { env } = process;

// pnpm runs `prepare` after its own install, which would recurse.
if (env.npm_config_user_agent?.startsWith("pnpm/")) process.exit(0);

// npm's nested install inherits global mode, and links the package to a clone that it then deletes.
if (env.npm_config_global === "true" && env._PACOTE_NO_PREPARE_) {
  const lib = process.platform === "win32" ? "" : "lib";
  const link = join(env.npm_config_global_prefix, lib, "node_modules", manifest.name);
  if (existsSync(link) && lstatSync(link).isSymbolicLink() && realpathSync(link) === root) {
    unlinkSync(link);
    mkdirSync(link);
  }
}

// An install runs `prepare` twice, and a tarball must not hold an old build. The CLI bundles the
// libraries' source, so they need no build here.
if (!existsSync(bundle) || env.npm_command === "pack") {
  install();
  pnpm('--filter "./apps/cli" run build');
}
