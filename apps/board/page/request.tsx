import type { JSX } from "preact";
import type { RequestDetail } from "../src/overview/request-detail.js";
import { columns, Labels } from "./columns.js";
import { Document } from "./document.js";
import { useApi } from "./live.js";
import { Saved } from "./panels.js";
import { Age, Badge, Command, Drawer, Fold, Panel, Rows, tone } from "./parts.js";

type Proven = NonNullable<RequestDetail["proven"]>;

function Gates({ gates, status }: { gates: Proven["gates"]; status: string }): JSX.Element {
  const colours = {
    passed: tone("passed"),
    current: tone(status),
    ahead: "",
  };
  return (
    <ol class="gates" aria-label="Gates">
      {gates.map(({ step, gate, state }) => (
        <li
          key={step}
          class={colours[state]}
          title={`Gate: ${gate}`}
          aria-current={state === "current" && "step"}
        >
          <b>{columns.find((column) => column.step === step)?.title}</b>
          <small>{state === "current" && status !== "active" ? status : state}</small>
        </li>
      ))}
    </ol>
  );
}

/** `why` is shown above, and is not said again. */
function Proof({ proven, why }: { proven: Proven; why?: string }): JSX.Element {
  const { reasons, bypasses, acceptance, evidence, checks, repair, changedFiles } = proven;
  const cycles = `${repair.cycleCount} of ${repair.maxCycles} repair cycles used`;
  const verdict = [
    ...reasons.filter((reason) => reason !== why),
    ...(repair.cycleCount > 0 ? [cycles] : []),
  ];
  return (
    <>
      <Rows title="Verdict and repairs" items={verdict} row={(text) => text} />
      <Rows title="Waived" items={bypasses} row={(text) => text} />
      <Rows
        title="Acceptance"
        items={acceptance}
        row={({ id, text, result, remark }) => (
          <>
            <code>{id}</code>
            <span class="grow">{text}</span>
            <Badge status={result ?? "not tried"} />
            {remark && <p class="detail">{remark}</p>}
          </>
        )}
      />
      <Rows
        title="Evidence"
        items={evidence}
        row={({ title, state, why, verdict }) => (
          <>
            <span class="grow">{title}</span>
            {verdict && verdict !== "pass" && <Badge status={verdict} />}
            <Badge status={state} />
            {why && <p class="detail">{why}</p>}
          </>
        )}
      />
      {checks.length > 0 && (
        <Panel title="Checks">
          {checks.map(({ name, text, passed, logPath }) => (
            <Fold
              key={name}
              open={!passed}
              summary={
                <>
                  <span class="grow">{text}</span>
                  <Badge status={passed ? "passed" : "failed"} />
                </>
              }
            >
              <Document path={logPath} />
            </Fold>
          ))}
        </Panel>
      )}
      <Rows
        title="Changed files"
        aside={
          changedFiles.omitted > 0 && <span class="quiet">and {changedFiles.omitted} more</span>
        }
        items={changedFiles.items}
        row={({ path, status }) => (
          <>
            <code class="grow">{path}</code>
            <Badge status={status} />
          </>
        )}
      />
    </>
  );
}

function Detail({ detail }: { detail: RequestDetail }): JSX.Element {
  const { card, next, proven, documents, timeline } = detail;
  const objections = next.problems.filter(({ message }) => message !== card.why);
  return (
    <>
      {proven && <Gates gates={proven.gates} status={card.status} />}
      {card.why && <p class={`why ${tone(card.status)}`}>{card.why}</p>}
      {(card.step !== "done" || next.command) && (
        <Panel title="Next">
          <p>{next.instruction}</p>
          {next.command && <Command line={next.command} />}
          {objections.length > 0 && (
            <Fold summary={`What the gate would object to (${objections.length})`}>
              <ul class="rows">
                {objections.map(({ message }) => (
                  <li>{message}</li>
                ))}
              </ul>
            </Fold>
          )}
        </Panel>
      )}
      {proven && <Proof proven={proven} why={card.why} />}
      <Panel title="Documents">
        {documents.map(({ title, path }, index) => (
          <Fold key={path} summary={title} open={index === 0}>
            <Document path={path} />
          </Fold>
        ))}
      </Panel>
      <Saved {...detail} />
      <Rows
        title="Timeline"
        items={timeline.toReversed()}
        row={({ at, kind, text }) => (
          <>
            <span class="kind">{kind}</span>
            <span class="grow">{text}</span>
            <Age at={at} />
          </>
        )}
      />
    </>
  );
}

export function RequestDrawer({ target }: { target: Record<string, string> }): JSX.Element {
  const { data, error } = useApi("request", target);
  const aside = data && (
    <>
      <code>
        {data.card.type} · {data.card.requestId}
      </code>
      <Labels card={data.card} />
      {data.card.worktree && <code>{data.card.worktree}</code>}
    </>
  );
  return (
    <Drawer title={data?.card.title ?? target.requestId ?? ""} aside={aside}>
      {data ? <Detail detail={data} /> : <p class="quiet">{error ?? "Loading…"}</p>}
    </Drawer>
  );
}
