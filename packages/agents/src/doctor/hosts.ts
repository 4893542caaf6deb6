import { OPEN_CODEX_NETWORK } from "@peaks/checks";
import { askGit, classifier } from "@peaks/git";
import { type Context, readConfig } from "@peaks/runtime-fs";
import { action, nameSome } from "@peaks/text";
import * as v from "valibot";
import { type HostId, hostIds, hosts } from "../hosts/all.js";
import { unignoring } from "../hosts/gemini.js";
import { allPlaces, mentionsHooks, settingsIn, shown } from "../places.js";
import { isAdded } from "../settings/additions.js";
import type { Examined, Symptom } from "./diagnose.js";
import { codexConfigs, settingsOf, trustNeeded } from "./trust.js";

const OPENS_PORT = String.raw`\.listen\(|supertest|httptest\.New|net\.Listen|TcpListener|HTTPServer\(|live_server|LiveServerTestCase|ServerSocket|socket\.socket\(`;

/** Tests that open a port fail in Codex's sandbox, unless its network is on. */
async function codexSandbox(ctx: Context): Promise<Symptom[]> {
  const isOpen = codexConfigs(ctx).some(
    (config) =>
      config?.sandbox_workspace_write?.network_access ||
      config?.sandbox_mode === "danger-full-access",
  );
  if (isOpen && !ctx.env.CODEX_SANDBOX_NETWORK_DISABLED) return [];
  const classOf = await classifier(readConfig(ctx.root).fileClasses);
  const tests = (askGit(ctx, ["grep", "-I", "-l", "-z", "-E", OPENS_PORT]) ?? "")
    .split("\0")
    .filter((path) => path && classOf(path) === "test");
  const message = `${nameSome(tests, 3)} may open a port, which fails in Codex's sandbox. ${OPEN_CODEX_NETWORK}`;
  return tests.length > 0 ? [{ warning: true, message }] : [];
}

const ClaudeSettings = v.object({ enabledPlugins: v.record(v.string(), v.unknown()) });

/** The other places from which Claude Code takes peaks' hooks. */
function claudePlugin(ctx: Context): string[] {
  const isOn = allPlaces(ctx).some(({ root }) =>
    [".claude/settings.json", ".claude/settings.local.json"]
      .flatMap((file) =>
        Object.entries(settingsOf(ClaudeSettings, root, file)?.enabledPlugins ?? {}),
      )
      .some(([name, isEnabled]) => name.startsWith("peaks@") && isEnabled),
  );
  return isOn ? ["the peaks plugin"] : [];
}

async function hostSymptoms(ctx: Context, id: HostId): Promise<Symptom[]> {
  const places = allPlaces(ctx).filter((place) => mentionsHooks(place, id));
  const isInside = id === "codex" && ctx.env.CODEX_SANDBOX_NETWORK_DISABLED;
  if (places.length === 0 && !isInside) return [];
  const sources = [
    ...places.map((place) => shown(place, settingsIn(place, id))),
    ...(id === "claude" ? claudePlugin(ctx) : []),
  ];
  const symptoms = places
    .flatMap((place) => trustNeeded(ctx, place, id))
    .map((message): Symptom => ({ warning: true, message }));
  if (sources.length > 1)
    symptoms.push({
      warning: true,
      message: `${hosts[id].name} has the hooks twice, from ${sources.join(" and ")}. One is enough.`,
    });
  if (id === "gemini" && !isAdded(ctx.root, unignoring))
    symptoms.push({
      warning: true,
      message: `Gemini CLI cannot read peaks' documents here, as ${unignoring.path} does not let it.`,
      fix: action("peaks install", "--agent", id),
    });
  return id === "codex" ? [...symptoms, ...(await codexSandbox(ctx))] : symptoms;
}

/** What the hosts need besides the installed files: trust, one set of hooks, and a sandbox that the tests can run in. */
export async function checkHosts(ctx: Context): Promise<Examined> {
  const symptoms = await Promise.all(hostIds.map((id) => hostSymptoms(ctx, id)));
  return { fine: "No host needs anything more", symptoms: symptoms.flat() };
}
