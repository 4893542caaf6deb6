import { sortBy } from "@peaks/text";
import type { JSX } from "preact";
import type { Card } from "../src/overview/card.js";
import type { Need } from "../src/overview/needs.js";
import { stepTitles } from "../src/words.js";
import { Age, Badge, tone, useFirst, Words } from "./parts.js";
import { link, requestRoute } from "./route.js";

const steps: Card["step"][] = [null, "prd", "plan", "implement", "review", "qa", "handoff", "done"];

/** These columns show only while they have a card. */
const rare: Card["step"][] = [null, "handoff"];

export function needsOf(card: Card, needs: readonly Need[]): Need[] {
  const own = link(requestRoute(card));
  return needs.filter(({ request }) => request && link(requestRoute(request)) === own);
}

/** The word that colours a card, and the one that it shows. */
function badgeOf(card: Card, asks: boolean): { status: string; label?: string } {
  const { status, repairCycle, checking, changedSince } = card;
  if (checking) return { status: "checking" };
  if (status === "active" && asks) return { status: "waiting" };
  if (status === "passed" && changedSince) return { status: "", label: "passed, changed since" };
  if (status === "bypassed") return { status, label: "gates waived" };
  return {
    status,
    label: status === "repairing" && repairCycle ? `repair ${repairCycle}` : status,
  };
}

export function Labels({ card, asks }: { card: Card; asks: boolean }): JSX.Element {
  return (
    <>
      <Badge {...badgeOf(card, asks)} />
      {card.live ? <span class="working">working</span> : <Age at={card.updatedAt} />}
    </>
  );
}

function RequestCard({ card, asks }: { card: Card; asks: boolean }): JSX.Element {
  const { status } = badgeOf(card, asks);
  return (
    <a class={`card ${tone(status)} ${asks ? "asks" : ""}`} href={link(requestRoute(card))}>
      <h3>{card.title}</h3>
      <p class="path">
        {[card.type, card.worktree && "worktree", card.requestId].filter(Boolean).join(" · ")}
      </p>
      {card.why && !card.checking && (
        <p class="why">
          <Words as="span" text={card.why} />
        </p>
      )}
      <p class="meta">
        <Labels card={card} asks={asks} />
      </p>
    </a>
  );
}

function Column(props: { step: Card["step"]; cards: Card[]; needs: Need[] }): JSX.Element {
  const { step, cards, needs } = props;
  const title = step ? stepTitles[step] : "Damaged";
  const asking = new Set(cards.filter((card) => needsOf(card, needs).length > 0));
  const rank = (card: Card): number =>
    asking.has(card) ? 0 : step !== "done" && card.status !== "active" ? 1 : 2;
  const ordered = sortBy(cards, rank);
  const [shown, more] = useFirst(ordered, Math.max(asking.size, step === "done" ? 3 : 6));
  return (
    <section class="column" aria-label={title}>
      <h2>
        {title} <span class="count">{cards.length}</span>
      </h2>
      {shown.map((card) => (
        <RequestCard key={link(requestRoute(card))} card={card} asks={asking.has(card)} />
      ))}
      {more}
    </section>
  );
}

/** A column for each step, with what is held up at the top. */
export function Columns({ requests, needs }: { requests: Card[]; needs: Need[] }): JSX.Element {
  return (
    <div class="columns">
      {steps.map((step) => {
        const cards = requests.filter((card) => card.step === step);
        if (rare.includes(step) && cards.length === 0) return null;
        return <Column key={`${step}`} step={step} cards={cards} needs={needs} />;
      })}
    </div>
  );
}
