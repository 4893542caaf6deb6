/** How to let tests open a port in Codex's sandbox. */
export const OPEN_CODEX_NETWORK =
  "Set `network_access = true` under `[sandbox_workspace_write]` in .codex/config.toml.";

const DENIED =
  /\b(listen|connect|bind) EPERM\b|\b(socket|bind|listen)\b.*operation not permitted|^PermissionError: \[Errno 1\] Operation not permitted$/im;

/** Says so if a run failed because Codex's sandbox refused it a socket. That says nothing of the code. */
export function sandboxHint(
  env: Record<string, string | undefined>,
  output: readonly string[],
): string | undefined {
  return env.CODEX_SANDBOX_NETWORK_DISABLED && output.some((text) => DENIED.test(text))
    ? `Codex's sandbox lets no test open a port. Ask the user to run this outside it, or to allow that: ${OPEN_CODEX_NETWORK}`
    : undefined;
}
