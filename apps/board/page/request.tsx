import type { JSX } from "preact";
import type { Need } from "../src/overview/needs.js";
import type { Conclusion } from "../src/request/conclusion.js";
import type { Findings, NextStep, RequestDetail } from "../src/request/detail.js";
import type { EvidenceView } from "../src/request/evidence.js";
import { stepTitles } from "../src/words.js";
import { Labels, needsOf } from "./columns.js";
import { Change } from "./diff.js";
import { Document } from "./document.js";
import { Drawer } from "./drawer.js";
import { useApi } from "./live.js";
import { OwnNeeds } from "./needs.js";
import {
  Age,
  Badge,
  Command,
  Fold,
  Panel,
  Rows,
  textRows,
  tone,
  useFirst,
  Words,
} from "./parts.js";
import { Acceptance, Checks, Tests } from "./proof.js";
import { link, type Route } from "./route.js";

function Gates({ gates, status }: { gates: Findings["gates"]; status: string }): JSX.Element {
  // A request that closed by hand stands at a gate too, which has not passed.
  const here = status === "passed" ? "unverified" : status;
  return (
    <ol class="gates" aria-label="Gates">
      {gates.map(({ step, state }) => (
        <li
          key={step}
          class={state === "ahead" ? "" : tone(state === "current" ? here : state)}
          aria-current={state === "current" && "step"}
        >
          <b>{stepTitles[step]}</b>
          <small>{state === "current" ? here : state}</small>
        </li>
      ))}
    </ol>
  );
}

function Verdict({ state, headline, caveats }: Conclusion): JSX.Element {
  return (
    <section class={`conclusion ${tone(state)}`} aria-label="Conclusion">
      <h2>{headline}</h2>
      {caveats.length > 0 && <ul>{textRows(caveats)}</ul>}
    </section>
  );
}

function EvidenceRow({ title, state, why, path }: EvidenceView): JSX.Element {
  const summary = (
    <span class="grow">
      {title}
      <Words as="small" class="detail" text={why} />
    </span>
  );
  const badge = <Badge status={state} label={state === "later" ? "not due yet" : state} />;
  return (
    <li>
      <Fold key={path} id={path ?? title} summary={summary} aside={badge}>
        {path && <Document path={path} />}
      </Fold>
    </li>
  );
}

function Grounds({ findings, target }: { findings: Findings; target: Route }): JSX.Element {
  const { proof, evidence, waivers, approvals, reasons, repair, files } = findings;
  const cycles = `${repair.cycleCount} of ${repair.maxCycles} repair cycles used.`;
  const results = evidence.find(({ id }) => id === "test-report") ?? evidence.at(-1);
  return (
    <>
      <Rows title="Waived">
        {textRows(waivers.map(({ message, reason }) => `${message} Reason: ${reason}`))}
      </Rows>
      <Rows title="Verdict and repairs">
        {textRows([...reasons, ...(repair.cycleCount > 0 ? [cycles] : [])])}
      </Rows>
      <Acceptance proof={proof} qaHolds={results?.state !== "outdated" && !proof.isOutdated} />
      <Tests id={link(target)} proof={proof} />
      <Rows title="Agreed to by the user">{textRows(approvals)}</Rows>
      <Checks id={link(target)} checks={proof.checks} />
      <Rows title="Evidence">
        {evidence.map((each) => (
          <EvidenceRow key={each.id} {...each} />
        ))}
      </Rows>
      <Change target={target} files={files} />
    </>
  );
}

function Next({ id, instruction, command, objections }: NextStep & { id: string }): JSX.Element {
  return (
    <Panel title="Next" aside={<span class="count">for its agent</span>}>
      <Words text={instruction} />
      {command && <Command line={String(command)} />}
      {objections.length > 0 && (
        <Fold
          id={`${id} objections`}
          summary={`What the gate would object to (${objections.length})`}
        >
          <ul class="rows">{textRows(objections)}</ul>
        </Fold>
      )}
    </Panel>
  );
}

function Timeline({ timeline }: Pick<RequestDetail, "timeline">): JSX.Element {
  const [shown, more] = useFirst(timeline, 20);
  return (
    <Rows title="Timeline">
      {shown.map(({ at, text }) => (
        <li>
          <Words as="span" class="grow" text={text} />
          <Age at={at} />
        </li>
      ))}
      {more && <li>{more}</li>}
    </Rows>
  );
}

function Detail(props: { detail: RequestDetail; target: Route; needs: Need[] }): JSX.Element {
  const { detail, target, needs } = props;
  const { card, next, findings, documents, timeline } = detail;
  const isSaid = needs.length > 0 || card.checking || findings?.reasons.includes(card.why ?? "");
  return (
    <>
      {findings && (
        <Gates gates={findings.gates} status={card.checking ? "checking" : card.status} />
      )}
      {findings && <Verdict {...findings.conclusion} />}
      <OwnNeeds needs={needs} />
      <Words class={`why ${tone(card.status)}`} text={!isSaid && card.why} />
      {next && <Next id={link(target)} {...next} />}
      {findings && <Grounds findings={findings} target={target} />}
      <Panel title="Documents">
        {documents.map(({ title, path }, index) => (
          <Fold key={path} id={path} summary={title} open={index === 0 && card.step !== "done"}>
            <Document path={path} />
          </Fold>
        ))}
      </Panel>
      <Timeline timeline={timeline} />
    </>
  );
}

export function RequestDrawer({ target, needs }: { target: Route; needs: Need[] }): JSX.Element {
  const { data, error } = useApi("request", target);
  const own = data ? needsOf(data.card, needs) : [];
  const { type, requestId, worktree, window, mode } = data?.card ?? {};
  const aside = data && (
    <>
      <code>
        {type} · {requestId}
      </code>
      <Labels card={data.card} asks={own.length > 0} />
      <span>{[window && `window ${window}`, mode, worktree].filter(Boolean).join(" · ")}</span>
    </>
  );
  return (
    <Drawer title={data?.card.title ?? target.requestId ?? ""} aside={aside}>
      {data ? (
        <Detail detail={data} target={target} needs={own} />
      ) : (
        <p class="quiet">{error ?? "Loading…"}</p>
      )}
    </Drawer>
  );
}
