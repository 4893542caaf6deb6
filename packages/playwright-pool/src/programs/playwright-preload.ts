// Node loads this into the Playwright server before the server's own code. It adds two things for
// which the server has no setting.
import { subscribe } from "node:diagnostics_channel";
import { IncomingMessage } from "node:http";
import { Socket } from "node:net";
import { withFileIn } from "../named-files.js";
import { isAnotherUsers } from "../peer.js";

/** Has the server read a request's body as `change` leaves it. */
function editBody(request: IncomingMessage, change: (body: string) => string): void {
  const chunks: Buffer[] = [];
  const push = request.push.bind(request);
  request.push = (chunk: Buffer | null): boolean => {
    if (chunk) return chunks.push(chunk) > 0;
    push(Buffer.from(change(Buffer.concat(chunks).toString())));
    return push(null);
  };
}

const output = process.argv[process.argv.indexOf("--output-dir") + 1] ?? ".";

subscribe("net.server.socket", (event) => {
  const socket = Reflect.get(Object(event), "socket");
  if (socket instanceof Socket && isAnotherUsers(socket)) socket.destroy();
});

subscribe("http.server.request.start", (event) => {
  const request = Reflect.get(Object(event), "request");
  if (request instanceof IncomingMessage && request.method === "POST")
    editBody(request, (body) => withFileIn(output, body));
});
