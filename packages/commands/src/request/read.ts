import { diff, lintRequest, listRequests, showRequest } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";
import { aligned, more } from "../text.js";

export const show: HandlerOf<typeof showRequest> = handler(showRequest, ({ path, content }) => [
  path,
  "",
  content.trimEnd(),
]);

export const list: HandlerOf<typeof listRequests> = handler(
  listRequests,
  ({ requests, omitted }) => [
    requests.length === 0 && "No requests.",
    ...aligned(
      requests.map(({ requestId, requestType, states, complete }) => [
        requestId,
        requestType,
        complete
          ? "complete"
          : Object.entries(states)
              .map((pair) => pair.join(" "))
              .join(", "),
      ]),
    ),
    more(omitted),
  ],
);

export const lint: HandlerOf<typeof lintRequest> = handler(
  lintRequest,
  ({ path, findings, omitted }) => [
    findings.length === 0 && `${path} is clean.`,
    ...findings.map(({ line, severity, reason }) => `  line ${line}: ${severity}: ${reason}`),
    more(omitted),
  ],
);

export const showDiff: HandlerOf<typeof diff> = handler(diff, (data) => [
  data.diff.trimEnd() || "Nothing has changed.",
]);
