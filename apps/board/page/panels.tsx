import type { JSX } from "preact";
import type { Overview } from "../src/overview/overview.js";
import { checkpointReasons } from "../src/words.js";
import { Age, Badge, Command, Meter, Panel, Rows, Words } from "./parts.js";

export function Worktrees({ worktrees }: Pick<Overview, "worktrees">): JSX.Element {
  return (
    <Rows title="Worktrees" aside={<span class="count">since they were last saved</span>}>
      {worktrees.map(({ path, branch, verdict, dirty, detail }) => (
        <li>
          <code class="grow">
            {path === "." ? "" : `${path} · `}
            {branch ?? "detached HEAD"}
          </code>
          {dirty && <Badge status="" label="uncommitted" />}
          <Badge status={verdict} label={verdict === "OK" ? "OK" : undefined} />
          {detail && <p class="detail">{detail}</p>}
        </li>
      ))}
    </Rows>
  );
}

export function Checkpoints({ checkpoints }: Pick<Overview, "checkpoints">): JSX.Element {
  return (
    <Rows title="Checkpoints">
      {checkpoints.map(({ requestId, worktree, reason, createdAt, ...said }) => (
        <li>
          <span class="grow">{requestId ?? "No request"}</span>
          <Age at={createdAt} />
          <p class="detail">
            {checkpointReasons[reason] ?? "Saved"}
            {worktree && `, in ${worktree}`}
          </p>
          {[said.note, said.currentPlan, ...said.openQuestions].map((text) => (
            <Words class="detail" text={text} />
          ))}
        </li>
      ))}
    </Rows>
  );
}

export function Plans({ changes, sprint }: Pick<Overview, "changes" | "sprint">): JSX.Element {
  return (
    <>
      <Rows title="OpenSpec changes">
        {changes.map(({ id, status, completedTasks, totalTasks }) => (
          <li>
            <span class="grow">{id}</span>
            {status === "damaged" ? (
              <Badge status={status} />
            ) : (
              <Meter done={completedTasks} total={totalTasks} />
            )}
          </li>
        ))}
      </Rows>
      {sprint && (
        <Panel title="Sprint">
          <p>{sprint.text}</p>
          <Command line={String(sprint.command)} />
        </Panel>
      )}
    </>
  );
}

export function Welcome(): JSX.Element {
  return (
    <section class="welcome">
      <img src="icon.svg" alt="" width="48" height="48" />
      <h2>No requests yet</h2>
      <p>Start one, or ask your agent to. Its card appears here and moves as each gate passes.</p>
      <Command line={'peaks start "Describe the change"'} />
      <p>For a larger goal that several agents share, make a work group.</p>
      <Command line={'peaks work create "Describe the goal"'} />
    </section>
  );
}
