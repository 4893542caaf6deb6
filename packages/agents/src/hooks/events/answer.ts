/** What a hook has to say, before it is put in a host's format. */
export type Answer = { context: string } | { goOn: string } | undefined;
