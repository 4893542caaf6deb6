import { byList, type LedgerEvent } from "@peaks/gates";
import { firstLine } from "@peaks/text";

/** An event without what it quotes of a log or of a test's source, as neither is to leave the machine. */
export function withoutOutput(event: LedgerEvent): LedgerEvent {
  const unquoted = { detail: undefined, log: undefined };
  const nameOnly = { message: undefined, before: undefined, after: undefined };
  switch (event.type) {
    case "checked":
      return { ...event, ...unquoted };
    case "proved":
      return {
        ...event,
        results: event.results.map((result) => ({ ...result, ...unquoted })),
        doubts: [],
        tests: byList((list) => event.tests[list].map((test) => ({ ...test, ...nameOnly }))),
      };
    case "waived":
      return { ...event, message: firstLine(event.message) };
    case "returned":
      return { ...event, cause: firstLine(event.cause) };
    default:
      return event;
  }
}
