// An agent that says what the agent of a capture said, in step with its client: puppet.js CAPTURE.
// Its session's `_meta.home` stands for the capture's home. It leaves a file there for each act that it awaits.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { CAPTURED, eventsIn, isUsersAct, moved, turnsIn } from "./capture.js";

const [, , capture] = process.argv;
const LONGEST_PAUSE_MS = 1000;
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

const heard = [];
async function hear(isWanted) {
  while (!heard.some(isWanted)) await sleep(2);
  return heard.splice(heard.findIndex(isWanted), 1)[0];
}
createInterface({ input: process.stdin })
  .on("line", (line) => heard.push(JSON.parse(line)))
  .on("close", () => process.exit());

send({ id: (await hear(({ method }) => method === "initialize")).id, result: { protocolVersion: 1 } });
const { id, params } = await hear(({ method }) => method === "session/new");
const here = { project: params.cwd, home: params._meta.home };
const steps = turnsIn(eventsIn(capture, (text) => moved(text, CAPTURED, here)));
send({ id, result: { sessionId: steps[0]?.message.params.sessionId ?? "s1" } });

const [prompts, terminals] = [new Map(), new Map()];
for (const [index, step] of steps.entries()) {
  const { from, line, message, request, t } = step;
  if (isUsersAct(step)) {
    writeFileSync(join(here.home, `awaits-${index}`), "");
    const act = await hear(({ method }) => method === message.method);
    if (act.id !== undefined) prompts.set(message.id, act.id);
  } else if (from === "client") {
    const { result } = await hear((answer) => !answer.method && answer.id === message.id);
    if (result?.terminalId) terminals.set(message.result?.terminalId, result.terminalId);
  } else if (request) {
    send({ ...message, id: prompts.get(message.id) });
    prompts.delete(message.id);
  } else {
    // A command gets time to print.
    if (message.method === "terminal/output") await sleep(Math.min(t - steps[index - 1].t, LONGEST_PAUSE_MS));
    console.log([...terminals].reduce((text, [was, is]) => text.replaceAll(was, is), line));
  }
}
for (const open of prompts.values()) send({ id: open, result: { stopReason: "end_turn" } });
