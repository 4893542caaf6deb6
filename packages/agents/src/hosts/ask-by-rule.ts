import { decision } from "./claude.js";

/** Where a hook cannot ask, a rule makes the host ask before any command that begins with these words. */
export const ASKING_WORDS: string[] = ["echo", "peaks-asks:"];

/** Words, quoted text and `&&`. Of any other line, a host may not see the single commands. */
const PLAIN = /^(?:[\w \t./:=@%+,-]|&&|'[^']*'|"[^"$`\\]*")*$/;

/** A host's replies that refuse a command, and that put another in its place. */
interface Replies {
  deny(reason: string): object;
  rewrite(command: string): object;
}

export const claudeStyleReplies: Replies = {
  deny: (reason) => decision("deny", { permissionDecisionReason: reason }),
  rewrite: (command) => decision("allow", { updatedInput: { command } }),
};

/** Puts the question before the command, where the rule finds it and the user sees it. */
export function askByRule({
  deny,
  rewrite,
}: Replies): (question: string, command: string) => object {
  return (question, command) =>
    PLAIN.test(command)
      ? rewrite(`${ASKING_WORDS.join(" ")} '${question.replaceAll("'", "’")}' && ${command}`)
      : deny(
          `${question} Run it with no pipe, redirection or variable, so that the user can be asked.`,
        );
}
