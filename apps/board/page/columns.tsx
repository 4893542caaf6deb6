import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Card } from "../src/overview/card.js";
import { requestLink } from "./live.js";
import { Age, Badge, tone } from "./parts.js";

/** A column marked `rare` shows only while it has a card. */
export const columns: { step: Card["step"]; title: string; rare?: true }[] = [
  { step: null, title: "Damaged", rare: true },
  { step: "prd", title: "PRD" },
  { step: "plan", title: "Plan" },
  { step: "implement", title: "Implement" },
  { step: "review", title: "Review" },
  { step: "qa", title: "QA" },
  { step: "handoff", title: "Handoff", rare: true },
  { step: "done", title: "Done" },
];

export function isStuck({ step, status }: Card): boolean {
  return step !== "done" && status !== "active" && status !== "paused";
}

export function Labels({ card }: { card: Card }): JSX.Element {
  const label =
    card.status === "repairing" && card.repairCycle ? `repair ${card.repairCycle}` : card.status;
  return (
    <>
      <Badge status={card.status} label={label} />
      {card.live ? <span class="working">working</span> : <Age at={card.updatedAt} />}
    </>
  );
}

function RequestCard({ card }: { card: Card }): JSX.Element {
  return (
    <a class={`card ${tone(card.status)} ${isStuck(card) ? "stuck" : ""}`} href={requestLink(card)}>
      <h3>{card.title}</h3>
      <p class="path">
        {card.type} · {card.requestId}
        {card.worktree && <span title={card.worktree}> · worktree</span>}
      </p>
      {card.why && (
        <p class="why">
          <span>{card.why}</span>
        </p>
      )}
      <p class="meta">
        <Labels card={card} />
      </p>
    </a>
  );
}

function Column(props: { title: string; cards: Card[]; fold: number }): JSX.Element {
  const { title, cards, fold } = props;
  const [whole, setWhole] = useState(false);
  return (
    <section class="column" aria-label={title}>
      <h2>
        {title} <span class="count">{cards.length}</span>
      </h2>
      {cards.slice(0, whole ? undefined : fold).map((card) => (
        <RequestCard key={requestLink(card)} card={card} />
      ))}
      {cards.length > fold && (
        <button type="button" onClick={() => setWhole(!whole)}>
          {whole ? "Show fewer" : `Show ${cards.length - fold} more`}
        </button>
      )}
    </section>
  );
}

/** A column for each step, with what is stuck at the top. */
export function Columns({ requests }: { requests: Card[] }): JSX.Element {
  const ordered = requests.toSorted((a, b) => Number(isStuck(b)) - Number(isStuck(a)));
  return (
    <div class="columns">
      {columns.map(({ step, title, rare }) => {
        const cards = ordered.filter((card) => card.step === step);
        if (rare && cards.length === 0) return null;
        return <Column key={title} title={title} cards={cards} fold={step === "done" ? 3 : 6} />;
      })}
    </div>
  );
}
