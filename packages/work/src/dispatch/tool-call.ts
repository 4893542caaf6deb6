/** A call for the calling agent to run. Hosts without an `Agent` tool map it to their own. */
export interface ToolCall {
  name: "Agent";
  args: { description: string; prompt: string };
}

/** The call that starts a sub-agent. Lines of the prompt that are `false` or absent are left out. */
export function agentCall(
  description: string,
  lines: readonly (string | false | undefined)[],
): ToolCall {
  const prompt = lines.filter((line) => typeof line === "string").join("\n");
  return { name: "Agent", args: { description, prompt } };
}
