export type Shell = "sh" | "powershell" | "cmd";

/** The shell in which the user will run a printed command. */
export function userShell(platform: string, env: Record<string, string | undefined>): Shell {
  // Git Bash sets these.
  if (platform !== "win32" || env.MSYSTEM || /(ba|z)sh(\.exe)?$/.test(env.SHELL ?? "")) return "sh";
  // cmd.exe sets PROMPT, but PowerShell too may reach peaks through it. PowerShell adds the user's
  // own modules to its search path.
  const hasUserModules = env.USERPROFILE && env.PSModulePath?.includes(env.USERPROFILE);
  return env.PROMPT && !hasUserModules ? "cmd" : "powershell";
}

/** Quotes one word so that a shell passes it on unchanged. */
export function quoteFor(shell: Shell, word: string): string {
  if (shell === "sh")
    return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  if (/^[\w+=:./-]+$/.test(word)) return word;
  // Most words mean the same in double quotes to all three shells, even if the wrong one was guessed.
  if (!/["$`%!\u201C-\u201E]|\\(\\|$)/.test(word)) return `"${word}"`;
  if (shell === "powershell") return `'${word.replace(/['\u2018-\u201B]/g, "$&$&")}'`;
  // A quote is doubled, and so are the backslashes before one. Nothing escapes `%` inside quotes,
  // but an empty piece of `%cd%` after it keeps it from naming a variable.
  return `"${word.replace(/\\+(?="|$)|"/g, "$&$&").replaceAll("%", "%%cd:~,%")}"`;
}

/** Quotes one word of a line that peaks itself runs, in the system's shell. */
export function quote(word: string): string {
  return quoteFor(process.platform === "win32" ? "cmd" : "sh", word);
}
