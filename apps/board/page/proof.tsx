import type { Test } from "@peaks/gates";
import { titleOf } from "@peaks/text";
import type { JSX } from "preact";
import type { CheckView, ItemView, ProofView } from "../src/request/proof.js";
import { Document } from "./document.js";
import { Age, Badge, Fold, Panel, Rows, textRows, Words } from "./parts.js";

const isPast = ({ isOutdated, ranBy }: ProofView): boolean => isOutdated || ranBy !== undefined;

/** A result. Once the code has changed under a good one, it loses its colour. */
function Result(props: { status: string; label?: string; isOutdated: boolean }): JSX.Element {
  const { status, label = status, isOutdated } = props;
  if (isOutdated) return <Badge status="" label={`${label} earlier`} />;
  return <Badge status={status} label={label} />;
}

const meanings: Record<ItemView["status"], string> = {
  proven: "A test fails without the change, and passes with it.",
  tested: "Its tests pass, but none of them proves the change.",
  claimed: "No named test shows it, so it rests on QA's word.",
  unproven: "",
  pending: "",
};

function Item(props: { item: ItemView; isOutdated: boolean; qaHolds: boolean }): JSX.Element {
  const { id, text, status, why, tests, result, remark } = props.item;
  const isOutdated = props.isOutdated && (status === "proven" || status === "tested");
  const meaning = why ? `It ${why}.` : meanings[status];
  const label = status === "pending" ? "no test result" : status;
  const isResultOutdated = result === "pass" && !props.qaHolds;
  return (
    <li>
      <code>{id}</code>
      <Words as="span" class="grow" text={/^<[^<>]*>$/.test(text) ? "Not written yet." : text} />
      <Result status={status} label={label} isOutdated={isOutdated} />
      {result && <Result status={result} label={`QA: ${result}`} isOutdated={isResultOutdated} />}
      {tests.map((test) => (
        <code class="detail">{titleOf(test)}</code>
      ))}
      <Words class="detail" text={!isOutdated && meaning} />
      <Words class="detail" text={remark && `QA: ${remark}`} />
    </li>
  );
}

/** `qaHolds` says that the document with QA's results still covers the code. */
export function Acceptance(props: { proof: ProofView; qaHolds: boolean }): JSX.Element {
  const { proof, qaHolds } = props;
  return (
    <Rows title="Acceptance">
      {proof.acceptance.map((item) => (
        <Item item={item} isOutdated={isPast(proof)} qaHolds={qaHolds} />
      ))}
    </Rows>
  );
}

function TestRow({ test }: { test: Test }): JSX.Element {
  const { message, byNotLoading, before, after } = test;
  return (
    <li>
      <code class="grow">{test.name ? titleOf(test) : test.file}</code>
      {message && <p class="detail">It is now {message}.</p>}
      {byNotLoading && (
        <p class="detail">Without the change it does not load, which is weaker evidence.</p>
      )}
      {before && after && (
        <div class="sides">
          <figure>
            <figcaption>Before</figcaption>
            <pre>{before}</pre>
          </figure>
          <figure>
            <figcaption>After</figcaption>
            <pre>{after}</pre>
          </figure>
        </div>
      )}
    </li>
  );
}

export function Tests({ id, proof }: { id: string; proof: ProofView }): JSX.Element | null {
  if (proof.tests.length + proof.doubts.length === 0) return null;
  return (
    <Panel title="Tests">
      {proof.tests.map(({ list, label, meaning, count, tests }) => (
        <Fold
          key={list}
          id={`${id} ${list}`}
          open={list !== "proving"}
          summary={<span class="grow">{meaning}</span>}
          aside={
            <Result
              status={list}
              label={`${count} ${label}`}
              isOutdated={isPast(proof) && list === "proving"}
            />
          }
        >
          <ul class="rows">
            {tests.map((test) => (
              <TestRow test={test} />
            ))}
            {textRows(count > tests.length ? [`\`peaks prove --all\` lists all ${count}.`] : [])}
          </ul>
        </Fold>
      ))}
      {proof.doubts.length > 0 && <ul class="rows">{textRows(proof.doubts)}</ul>}
    </Panel>
  );
}

function CheckResult({ status, isOutdated }: CheckView): JSX.Element {
  if (status === "passed") return <Result status={status} isOutdated={isOutdated} />;
  if (status === "excused") return <Badge status="doubtful" label="fails as before" />;
  const word = status === "running" ? status : status === "no-tests" ? "" : "failed";
  return <Badge status={word} label={status.replace("-", " ")} />;
}

export function Checks({ id, checks }: { id: string; checks: CheckView[] }): JSX.Element | null {
  if (checks.length === 0) return null;
  return (
    <Panel title="Checks">
      {checks.map((check) => {
        const { name, text, at, status, logPath } = check;
        const key = `${id} ${name} ${status}`;
        return (
          <Fold
            key={key}
            id={key}
            open={status !== "passed" && status !== "excused"}
            summary={<span class="grow">{text}</span>}
            aside={[<Age at={at} />, <CheckResult {...check} />]}
          >
            {logPath && <Document path={logPath} passed={status === "passed"} />}
          </Fold>
        );
      })}
    </Panel>
  );
}
