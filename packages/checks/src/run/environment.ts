import { homedir } from "node:os";
import { type Env, exists, mainCheckout, readText } from "@peaks/runtime-fs";

/** Inherited variables that would point a check elsewhere, narrow it, or turn its failure into a pass. */
const dropped = [
  // A git hook exports these, and a test's own git calls would then act on the user's repository.
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|CONFIG|CONFIG_PARAMETERS)$/,
  /^GIT_((ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|QUARANTINE_PATH|(GRAFT|SHALLOW)_FILE|IMPLICIT_WORK_TREE)$/,
  /^((p?npm_config)|yarn)_(script.?shell|shell.?emulator|node.?options|ignore.?scripts|if.?present|workspaces?|filter|dry.?run)$/i,
  /^((GNU)?MAKEFLAGS|MFLAGS|MAKEFILES|MAKELEVEL|BASH_ENV|SHELLOPTS)$/,
  /^(PYTEST_ADDOPTS|PYTEST_CURRENT_TEST|PYTHONOPTIMIZE|MOCHA_OPTIONS|BUN_OPTIONS|NODE_TEST_CONTEXT)$/,
  /^(GOWORK|RUST_TEST_NOCAPTURE|CARGO_TERM_QUIET|UPDATE_SNAPSHOT|NX_DRY_RUN)$/,
];

/** The flags of that kind, in variables that also hold harmless ones. */
const droppedFlags: Record<string, RegExp> = {
  NODE_OPTIONS:
    /--(test-only|test-(name|skip)-pattern[= ]\S+|test-reporter\S*[= ]\S+|watch)(?=\s|$)/g,
  GOFLAGS: /(^|\s)--?(test\.)?(run|skip|list|exec|count|json|short|n|c)(=\S*)?(?=\s|$)/g,
  MAVEN_ARGS: /-D\s*(skipTests|test|maven\.test\.\S+?)(=\S*)?(?=\s|$)|-fn\b|--fail-never/g,
  MAVEN_OPTS: /-D(skipTests|test|maven\.test\.\S+?)(=\S*)?(?=\s|$)/g,
};

const fixed = {
  // Runners leave watch mode, and write no snapshots.
  CI: "true",
  // Nothing is installed.
  COREPACK_ENABLE_NETWORK: "0",
  GOTOOLCHAIN: "local",
  RUSTUP_AUTO_INSTALL: "0",
  UV_NO_SYNC: "1",
  UV_PYTHON_DOWNLOADS: "never",
  npm_config_yes: "false",
  npm_config_update_notifier: "false",
  // No cache answers. Python's knows a file only by its size and the second of its last edit.
  TURBO_FORCE: "true",
  NX_SKIP_NX_CACHE: "true",
  NX_DAEMON: "false",
  WIREIT_CACHE: "none",
  PYTHONDONTWRITEBYTECODE: "1",
  // What was printed before a timeout reaches the log.
  PYTHONUNBUFFERED: "1",
};

/** The shell for package scripts: the one that the settings name if it is a real shell, or else the system's. */
export function scriptShell(env: Env, folders: readonly string[]): string {
  const settings = [...folders, env.HOME ?? homedir()].flatMap((folder) =>
    [".npmrc", ".yarnrc", "pnpm-workspace.yaml"].map((name) => readText(folder, name)),
  );
  const named = /^\s*"?script-?shell"?\s*[=: ]\s*["']?([^"'\r\n]+)/im
    .exec(settings.join("\n"))?.[1]
    ?.trim();
  if (named && /(^|[\\/])((ba|da|z|k)?sh|pwsh|powershell|cmd)(\.exe)?$/.test(named)) return named;
  return process.platform === "win32" ? (env.ComSpec ?? "cmd.exe") : "/bin/sh";
}

/** The environment in which a check's result depends on the code alone, as far as that can be had. */
export function checkEnvironment(inherited: Env, root: string, shell: string): Env {
  const env = Object.fromEntries(
    Object.entries(inherited)
      .filter(([name]) => !dropped.some((pattern) => pattern.test(name)))
      .map(([name, value]) => [
        name,
        droppedFlags[name] ? value?.replace(droppedFlags[name], "") : value,
      ]),
  );
  const adding = (name: string, flags: string): string => `${env[name] ?? ""} ${flags}`.trim();
  return {
    ...env,
    ...fixed,
    npm_config_script_shell: shell,
    // Later versions of Yarn have a shell of their own, and refuse a setting that they do not know.
    YARN_SCRIPT_SHELL: exists(root, ".yarnrc") ? shell : undefined,
    GOFLAGS: adding("GOFLAGS", "-count=1"),
    GRADLE_OPTS: adding(
      "GRADLE_OPTS",
      "-Dorg.gradle.caching=false -Dorg.gradle.daemon=false -Dorg.gradle.continue=true",
    ),
    // Cargo goes by file times, so in a folder shared with another checkout it would run that one's build.
    CARGO_TARGET_DIR: mainCheckout(root) === root ? env.CARGO_TARGET_DIR : undefined,
  };
}
