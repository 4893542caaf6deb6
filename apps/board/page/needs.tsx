import type { JSX } from "preact";
import type { Need } from "../src/overview/needs.js";
import { Badge, Command, Panel, Rows, Words } from "./parts.js";
import { link, requestRoute } from "./route.js";

const labels: Partial<Record<Need["kind"], string>> = {
  failing: "check failed",
  landing: "to land",
};

function hrefOf({ request, group, wds: [wd] = [] }: Need): string | undefined {
  if (request) return link(requestRoute(request));
  return group && wd ? link({ group, wd }) : undefined;
}

function NeedRow({ need, titled }: { need: Need; titled: boolean }): JSX.Element {
  const href = hrefOf(need);
  return (
    <li class="need">
      <Badge status={need.kind} label={labels[need.kind]} />
      <div>
        {titled && <h3>{href ? <a href={href}>{need.title}</a> : need.title}</h3>}
        {need.reasons.map((reason) => (
          <Words text={reason} />
        ))}
      </div>
      <div>
        {need.steps.map(({ label, command }) => (
          <>
            <small class="quiet">{label}</small>
            <Command line={String(command)} />
          </>
        ))}
      </div>
    </li>
  );
}

/** Everything that waits for the user. None of it is ever folded away. */
export function NeedsYou({ needs }: { needs: readonly Need[] }): JSX.Element {
  const count = <span class="count">{needs.length || "Nothing waits for you."}</span>;
  return (
    <Panel title="Needs you" aside={count}>
      {needs.length > 0 && (
        <ul class="rows">
          {needs.map((need) => (
            <NeedRow need={need} titled />
          ))}
        </ul>
      )}
    </Panel>
  );
}

/** The same for the one request or work definition that is open. */
export function OwnNeeds({ needs }: { needs: readonly Need[] }): JSX.Element {
  return (
    <Rows title="Waits for you">
      {needs.map((need) => (
        <NeedRow need={need} titled={false} />
      ))}
    </Rows>
  );
}
