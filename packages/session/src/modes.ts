export const modes = ["full-auto", "assisted", "swarm", "strict"] as const;
export type Mode = (typeof modes)[number];

export function knownMode(name: string): Mode | undefined {
  return modes.find((mode) => mode === name.trim().toLowerCase());
}

/** How a stored mode acts. One that peaks does not know acts as assisted. */
export function actingMode(name: string): Mode {
  return knownMode(name) ?? "assisted";
}

export function isUnattended(mode: Mode): boolean {
  return mode === "full-auto" || mode === "swarm";
}
