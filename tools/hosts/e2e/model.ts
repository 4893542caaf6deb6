import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { type ChatCompletionRequest, type FixtureResponse, LLMock } from "@copilotkit/aimock";
import { onTestFinished } from "vitest";

/** A call of one of the host's own tools. */
export type ToolCall = [name: string, input: object];

/** What a host asks of the model, and the way to answer. */
interface Turn {
  request: ChatCompletionRequest;
  answer(response: FixtureResponse): void;
}

const textOf = ({ content }: ChatCompletionRequest["messages"][number]): string =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");

function pending() {
  let resolve = (_?: Turn): void => {};
  const promise = new Promise<Turn | undefined>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** One agent's side of a conversation. A test plays the model, turn by turn. */
export class Thread {
  private turn = pending();
  /** All that the model has been told, and the part of that since its last answer. */
  context = "";
  news = "";
  tools: NonNullable<ChatCompletionRequest["tools"]> = [];

  /** The host asks for the next answer or, with none, has ended. */
  receive(turn?: Turn): void {
    this.turn.resolve(turn);
  }

  /** Waits for the host to ask, and tells whether it did. */
  async isAsked(): Promise<boolean> {
    const { messages = [], tools = [] } = (await this.turn.promise)?.request ?? {};
    const answered = messages.findLastIndex(({ role }) => role === "assistant");
    this.context = messages.map(textOf).join("\n");
    this.news = messages
      .slice(answered + 1)
      .map(textOf)
      .join("\n");
    this.tools = tools;
    return messages.length > 0;
  }

  /** Gives an answer, without waiting for what follows. */
  async answer(response: FixtureResponse): Promise<void> {
    const turn = await this.turn.promise;
    if (!turn) throw new Error("The host has ended.");
    this.turn = pending();
    turn.answer(response);
  }

  async send([name, input]: ToolCall): Promise<void> {
    await this.answer({ toolCalls: [{ name, arguments: JSON.stringify(input) }] });
  }

  /** Calls a tool, and gives its result with whatever hooks have added. */
  async call(call: ToolCall): Promise<string> {
    await this.send(call);
    await this.isAsked();
    return this.news;
  }

  /** Ends the turn, and gives the reason if the agent is sent back to work. */
  async stop(): Promise<string | undefined> {
    await this.answer({ content: "That is all." });
    return (await this.isAsked()) ? this.news : undefined;
  }
}

export const PROMPT = "Take up the work.";
export const SUB_AGENT_TASK = "Do the errand.";

/** aimock knows no namespaces of tools, and Codex has its sub-agents in one. This splits a name such as `a.b`. */
function withNamespaces(mock: LLMock): Server {
  return createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const answer = await fetch(mock.url + request.url, {
      method: request.method,
      body: body.length > 0 ? body : undefined,
    }).catch(() => undefined);
    response.writeHead(answer?.status ?? 503, {
      "content-type": answer?.headers.get("content-type") ?? "text/plain",
    });
    response.end(
      (await answer?.text())?.replace(/"name":"(\w+)\.(\w+)"/g, '"namespace":"$1","name":"$2"'),
    );
  });
}

/** A stand-in model on loopback, for one run of a host and its sub-agent. It stops with the test. */
export async function startModel(): Promise<{ url: string; main: Thread; sub: Thread }> {
  const mock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 10_000 });
  const [main, sub] = [new Thread(), new Thread()];
  mock.on({ predicate: () => true }, (request) => {
    // Hosts also ask for titles and summaries, with no tools.
    if (!request.tools?.length) return { content: "A title" };
    const isMain = request.messages.some((message) => textOf(message).includes(PROMPT));
    return new Promise((answer) => (isMain ? main : sub).receive({ request, answer }));
  });
  await mock.start();
  const server = withNamespaces(mock).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    // It would wait for the questions that were never answered.
    void mock.stop();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, main, sub };
}
