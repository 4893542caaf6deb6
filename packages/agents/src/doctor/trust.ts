import { dirname, join } from "node:path";
import { type Context, mainCheckout, orAbsent, readText } from "@peaks/runtime-fs";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import * as v from "valibot";
import type { HostId } from "../hosts/all.js";
import { type HostRoot, homePlace } from "../places.js";
import { hookPlaces } from "../settings/entries.js";

// What the user has told a host in its own files. One that cannot be read has told it nothing.

export function settingsOf<S extends v.GenericSchema>(
  schema: S,
  folder: string | undefined,
  file: string,
): v.InferOutput<S> | undefined {
  const parse = file.endsWith(".toml") ? parseToml : parseJsonc;
  const text = folder && orAbsent(() => readText(folder, file));
  try {
    return text !== undefined ? v.parse(schema, parse(text)) : undefined;
  } catch {
    return undefined;
  }
}

const table = <E extends v.ObjectEntries>(entries: E) =>
  v.optional(v.record(v.string(), v.object(entries)));

const CodexConfig = v.object({
  projects: table({ trust_level: v.optional(v.string()) }),
  hooks: v.optional(
    v.object({
      state: table({ trusted_hash: v.optional(v.string()), enabled: v.optional(v.boolean()) }),
    }),
  ),
  sandbox_mode: v.optional(v.string()),
  sandbox_workspace_write: v.optional(v.object({ network_access: v.optional(v.boolean()) })),
});

/** The user's own settings for Codex, and the project's. */
export function codexConfigs(ctx: Context): (v.InferOutput<typeof CodexConfig> | undefined)[] {
  const home = homePlace(ctx)?.root;
  const own = ctx.env.CODEX_HOME ?? (home && join(home, ".codex"));
  return [own, join(ctx.root, ".codex")].map((folder) =>
    settingsOf(CodexConfig, folder, "config.toml"),
  );
}

function codexTrust(ctx: Context, place: HostRoot): string[] {
  const [own] = codexConfigs(ctx);
  const isTrusted = [ctx.root, mainCheckout(ctx.root)].some(
    (root) => own?.projects?.[root]?.trust_level === "trusted",
  );
  // Codex knows a hook as in `/shop/.codex/hooks.json:session_start:0:0`.
  const states = hookPlaces("codex", readText(place.root, ".codex/hooks.json") ?? "").map(
    ([, name, group, , index]) => {
      const event = String(name)
        .replace(/\B[A-Z]/g, "_$&")
        .toLowerCase();
      return own?.hooks?.state?.[
        `${join(place.root, ".codex/hooks.json")}:${event}:${group}:${index}`
      ];
    },
  );
  const doRun =
    states.length > 0 && states.every((state) => state?.trusted_hash && state.enabled !== false);
  return [
    ...(isTrusted || place.global
      ? []
      : [
          "Trust this project when Codex asks. Until then it is read-only there, and skips the hooks.",
        ]),
    ...(doRun ? [] : ["Trust peaks' hooks in Codex's /hooks. Until then it skips them."]),
  ];
}

const GeminiSettings = v.object({
  security: v.optional(
    v.object({ folderTrust: v.optional(v.object({ enabled: v.optional(v.boolean()) })) }),
  ),
});

function geminiTrust(ctx: Context, place: HostRoot): string[] {
  const [{ root, env }, home] = [ctx, homePlace(ctx)?.root];
  const folders =
    settingsOf(v.record(v.string(), v.string()), home, ".gemini/trustedFolders.json") ?? {};
  const [, nearest = "DO_NOT_TRUST"] =
    Object.entries(folders)
      .filter(([path, level]) =>
        join(root, "/").startsWith(join(level === "TRUST_PARENT" ? dirname(path) : path, "/")),
      )
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  const isTrusted =
    nearest !== "DO_NOT_TRUST" ||
    env.GEMINI_CLI_TRUST_WORKSPACE === "true" ||
    settingsOf(GeminiSettings, home, ".gemini/settings.json")?.security?.folderTrust?.enabled ===
      false;
  return isTrusted || place.global
    ? []
    : ["Trust this folder when Gemini CLI asks. Until then it skips the hooks and skills."];
}

/** What the user has yet to tell a host before it runs the hooks in a place. */
export function trustNeeded(ctx: Context, place: HostRoot, id: HostId): string[] {
  if (id === "codex") return codexTrust(ctx, place);
  return id === "gemini" ? geminiTrust(ctx, place) : [];
}
