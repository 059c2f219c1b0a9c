import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { PassThrough, Readable, Writable } from "node:stream";
import { client, ndJsonStream } from "@agentclientprotocol/sdk";

/** One turn between the SDK's own client and an agent behind `record`. Returns the text on the wire and in the trace. */
export async function talkThroughRecord({ bin, trace, command, cwd, env = process.env }) {
  const child = spawn(process.execPath, [bin, "record", "--out", trace, "--", ...command], {
    cwd,
    env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const [outgoing, incoming] = [new PassThrough(), new PassThrough()];
  const [sent, received] = [[], []];
  outgoing.on("data", (bytes) => sent.push(bytes)).pipe(child.stdin);
  child.stdout.on("data", (bytes) => received.push(bytes) && !incoming.destroyed && incoming.write(bytes));
  incoming.on("error", () => {});
  const { stopReason } = await client({ name: "sdk-client" })
    .onNotification("session/update", () => {})
    .connectWith(ndJsonStream(Writable.toWeb(outgoing), Readable.toWeb(incoming)), async (agent) => {
      await agent.request("initialize", { protocolVersion: 1, clientCapabilities: {} });
      const { sessionId } = await agent.request("session/new", { cwd, mcpServers: [] });
      return agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text: "Grüße" }] });
    });
  child.stdin.end();
  await once(child, "close");
  const events = readFileSync(trace, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const textFrom = (side) =>
    events
      .filter(({ from }) => from === side)
      .map(({ line }) => `${line}\n`)
      .join("");
  return {
    stopReason,
    sent: String(Buffer.concat(sent)),
    received: String(Buffer.concat(received)),
    recorded: { client: textFrom("client"), agent: textFrom("agent") },
  };
}
