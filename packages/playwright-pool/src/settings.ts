import { fileURLToPath } from "node:url";
import { type Context, type Env, orAbsent, readJson } from "@peaks/runtime-fs";
import * as v from "valibot";

const flag = v.optional(v.boolean());

const ServerConfig = v.object({
  browser: v.optional(
    v.object({ isolated: flag, launchOptions: v.optional(v.object({ chromiumSandbox: flag })) }),
  ),
});

/** What the user's own config file says of the browser. One that is not JSON is left to the server. */
function configuredBrowser({ root, env }: Context): v.InferOutput<typeof ServerConfig>["browser"] {
  const file = env.PLAYWRIGHT_MCP_CONFIG;
  return file ? orAbsent(() => readJson(root, file, ServerConfig))?.browser : undefined;
}

/** Whether the user has the server keep its profile in memory. It then refuses a profile folder. */
export function isIsolated(ctx: Context): boolean {
  const given = ctx.env.PLAYWRIGHT_MCP_ISOLATED;
  return given ? /^(true|1)$/.test(given) : configuredBrowser(ctx)?.isolated === true;
}

/** The server's environment: the user's, over the defaults that peaks changes. */
export function serverEnvironment(ctx: Context): Env {
  // This file is one folder below the package both as source and when built.
  const preload = fileURLToPath(new URL("../dist/playwright-preload.cjs", import.meta.url));
  // On Linux the server turns Chromium's sandbox off for everyone. Only root has to do without it.
  const sandbox = configuredBrowser(ctx)?.launchOptions?.chromiumSandbox ?? true;
  return {
    // With npm's default retries, being offline takes minutes to show.
    npm_config_fetch_retries: "0",
    PLAYWRIGHT_MCP_SANDBOX: `${sandbox}`,
    ...ctx.env,
    NODE_OPTIONS: `${ctx.env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(preload)}`,
  };
}
