import type { JSX } from "preact";
import type { Proven, RequestDetail } from "../src/overview/request-detail.js";
import { columns, Labels } from "./columns.js";
import { useApi } from "./live.js";
import { Checkpoints, Document } from "./panels.js";
import { Age, Badge, Command, Drawer, Fold, Panel, Rows, textRows, tone } from "./parts.js";

function Gates({ gates, status }: { gates: Proven["gates"]; status: string }): JSX.Element {
  const colours = { passed: tone("passed"), current: tone(status), ahead: "" };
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
  const verdict = reasons.filter((reason) => reason !== why);
  if (repair.cycleCount > 0) verdict.push(cycles);
  const more = changedFiles.omitted > 0 && (
    <span class="quiet">and {changedFiles.omitted} more</span>
  );
  return (
    <>
      <Rows title="Verdict and repairs">{textRows(verdict)}</Rows>
      <Rows title="Waived">{textRows(bypasses)}</Rows>
      <Rows title="Acceptance">
        {acceptance.map(({ id, text, result, remark, status, tests = [] }) => (
          <li>
            <code>{id}</code>
            <span class="grow">{text}</span>
            {status && <Badge status={status} />}
            <Badge status={result ?? "not tried"} />
            {tests.map(({ file, name }) => (
              <p class="detail">{`${file} > ${name}`}</p>
            ))}
            {remark && <p class="detail">{remark}</p>}
          </li>
        ))}
      </Rows>
      <Rows title="Evidence">
        {evidence.map(({ title, state, why, verdict }) => (
          <li>
            <span class="grow">{title}</span>
            {verdict && verdict !== "pass" && <Badge status={verdict} />}
            <Badge status={state} />
            {why && <p class="detail">{why}</p>}
          </li>
        ))}
      </Rows>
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
              {logPath && <Document path={logPath} />}
            </Fold>
          ))}
        </Panel>
      )}
      <Rows title="Changed files" aside={more}>
        {changedFiles.items.map(({ path, status }) => (
          <li>
            <code class="grow">{path}</code>
            <Badge status={status} />
          </li>
        ))}
      </Rows>
    </>
  );
}

function Detail({ detail }: { detail: RequestDetail }): JSX.Element {
  const { card, next, proven, documents, timeline } = detail;
  const objections = next.problems
    .map(({ message }) => message)
    .filter((each) => each !== card.why);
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
              <ul class="rows">{textRows(objections)}</ul>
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
      <Checkpoints {...detail} />
      <Rows title="Timeline">
        {timeline.toReversed().map(({ at, kind, text }) => (
          <li>
            <span class="kind">{kind}</span>
            <span class="grow">{text}</span>
            <Age at={at} />
          </li>
        ))}
      </Rows>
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
