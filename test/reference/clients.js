// Holds each profile to the captures of its real client: clients.js FOLDER, where FOLDER holds recordings-clients/.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual as isSame } from "node:util";
import { check, converse } from "../../dist/index.js";
import { CAPTURED, eventsIn, isUsersAct, moved, turnsIn } from "./capture.js";

// The real clients were started without these, which a probe's command prints.
for (const name of ["TERM", "PAGER", "GIT_PAGER"]) delete process.env[name];

const ENDINGS = ["kill", "stdin-closed"];
const folder = join(process.argv[2], "recordings-clients");
const names = readdirSync(folder);
const scratch = mkdtempSync(join(tmpdir(), "acp-check-captures-"));
const clientOf = (name) => name.split("-")[0];
const captured = (name) => eventsIn(join(folder, name));
const sentBy = (events) => events.filter(({ from, message }) => from === "client" && message.method);

/** The probes' project. Its picture is what one client made of it as text. */
function layOut(driver, home) {
  const picture = captured(names.find((name) => name.startsWith("acpx") && name.includes("probe"))).find(
    ({ request }) => request?.params.path?.endsWith(".png"),
  );
  driver.file("pic.png", picture.message.result.content);
  driver.file("a.txt", "alpha\nbeta\ngamma\n");
  driver.unsaved("a.txt", "UNSAVED alpha\nbeta\ngamma\n");
  driver.file("b.txt", "one\ntwo\nthree\nfour\n");
  driver.file("crlf.txt", "x\r\ny\r\n");
  driver.file("src/main.txt", "");
  writeFileSync(join(home, "outside.txt"), "outside\n");
}

/** What the real client's user pressed in the turn that begins these steps. */
function choicesIn([, ...steps]) {
  const end = steps.findIndex(({ request }) => request?.method === "session/prompt");
  const turn = end < 0 ? steps : steps.slice(0, end);
  const choices = turn.flatMap(({ request, message }, index) => {
    if (request?.method !== "session/request_permission") return [];
    const { outcome, optionId } = message.result?.outcome ?? {};
    if (outcome === "cancelled") return turn.slice(0, index).some(isUsersAct) ? "hold" : "cancelled";
    return request.params.options.find((option) => option.optionId === optionId)?.kind.split("_")[0] ?? "allow";
  });
  // Any other request was left open.
  return [...choices, "hold"];
}

/** Our side of the same conversation, and what the profile says that it does otherwise. */
async function playAgainst(name) {
  const [traceDir, steps] = [join(scratch, name), turnsIn(captured(name))];
  const command = [process.execPath, join(import.meta.dirname, "puppet.js"), join(folder, name)];
  const { result } = await converse(
    { command, client: clientOf(name), scriptedModel: false, traceDir },
    async (driver) => {
      const home = driver.folder("home");
      layOut(driver, home);
      const session = await (await driver.start()).newSession({ _meta: { home } });
      const turns = [];
      for (const [index, step] of steps.entries()) {
        if (!isUsersAct(step)) continue;
        while (!existsSync(join(home, `awaits-${index}`))) await sleep(2);
        if (step.message.method === "session/cancel") turns.push(turns.at(-1).cancel());
        else turns.push(session.start("Go on.", { permission: choicesIn(steps.slice(index)) }));
      }
      await Promise.all(turns.map((turn) => turn.finish?.() ?? turn));
      return { project: driver.cwd, home, departures: Object.keys(driver.profile.departures) };
    },
  );
  assert.ok(result, `${name} was not played to its end`);
  const [trace] = readdirSync(traceDir).filter((file) => file.endsWith(".ndjson"));
  return { ...result, ours: eventsIn(join(traceDir, trace), (text) => moved(text, result, CAPTURED)) };
}

/** The offer, and each request of the agent with its answer, if it got one. */
function factsOf(events) {
  const { id, params, ...envelope } = sentBy(events)[0].message;
  const lines = turnsIn(events);
  const answerTo = ({ message }) => {
    const answer = lines.find(({ request }) => request === message);
    const text = answer?.line.replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, "UUID");
    return [`${message.method} ${message.id}`, answer && { ...JSON.parse(text), isNoUtf8: "base64" in answer }];
  };
  return new Map([
    ["envelope", envelope],
    ["first id", id],
    ["offer", params],
    ...lines.filter(({ from, message }) => from === "agent" && message.method && "id" in message).map(answerTo),
  ]);
}

const holds = (whole, part) =>
  typeof part === "object" ? Object.keys(part).every((key) => holds(whole?.[key], part[key])) : whole === part;
const withOutput = (answer, change) =>
  answer?.result?.output && { ...answer, result: { ...answer.result, output: change(answer.result.output) } };
const isSameOutput = (real, ours, change) =>
  real?.result?.output !== undefined && isSame(withOutput(real, change), withOutput(ours, change));

/** Whether a difference is just the one that a profile may list by this name. */
const EXPLAINS = {
  "newer-offer": (real, ours, fact) =>
    fact === "offer" && holds(ours, { ...real, clientInfo: { ...real.clientInfo, version: ours.clientInfo.version } }),
  ids: (_real, _ours, fact) => fact === "first id",
  "no-tty": (real, ours) => isSameOutput(real, ours, (text) => text.replace("stdout-tty\n", "").trimEnd()),
  "valid-utf8": (real, ours) => real?.isNoUtf8 && isSame({ ...real, isNoUtf8: false }, ours),
  "error-words": (real, ours) =>
    (real?.error && isSame({ ...real.error, message: "" }, { ...ours?.error, message: "" })) ||
    isSameOutput(real, ours, (text) => text.replace(/^.*: (no-such-program: )(command )?/, "$1")),
};

async function compare(name) {
  const { ours, departures } = await playAgainst(name);
  const [realFacts, ourFacts] = [captured(name), ours].map(factsOf);
  assert.deepEqual([...ourFacts.keys()], [...realFacts.keys()], name);
  for (const [fact, real] of realFacts)
    if (!departures.some((departure) => EXPLAINS[departure]?.(real, ourFacts.get(fact), fact)))
      assert.deepEqual(ourFacts.get(fact), real, `${name}: ${fact}`);
  return realFacts.size;
}

/** The habits are held to the captures of the sample agent. */
async function compareHabits(client) {
  const traceDir = join(scratch, client);
  const command = [process.execPath, join(import.meta.dirname, "../../dist/sample-agent.js"), "--model"];
  await check({ command, client, scriptedModel: true, only: ["client/reopen", "client/mentions"], traceDir });
  const traceOf = (scenario) => eventsIn(join(traceDir, `client.${scenario}@${client}.ndjson`));
  const own = names.filter((name) => clientOf(name) === client);

  const shapesIn = (events) =>
    sentBy(events).flatMap(({ message }) =>
      (message.params?.prompt ?? []).map((block) => `${block.type} ${Object.keys(block.resource ?? block).sort()}`),
    );
  const realShapes = shapesIn(own.flatMap(captured));
  for (const shape of shapesIn(traceOf("mentions"))) assert.ok(realShapes.includes(shape), `${client}: ${shape}`);

  // The unasked login has a scenario of its own.
  const openingOf = (events) =>
    sentBy(events.slice(events.findLastIndex(({ message }) => message?.method === "initialize" && message.params)))
      .map(({ message }) => message.method)
      .filter((method) => method !== "authenticate" && method !== "session/close");
  const reopened = captured(own.find((name) => name.includes("reopened")));
  assert.deepEqual(openingOf(traceOf("reopen")), openingOf(reopened), client);

  const endingOf = (events) => {
    // A recorder that is killed notes nothing.
    const { event, signal } = events.find(({ event }) => ENDINGS.includes(event)) ?? { signal: "SIGKILL" };
    return signal ?? event;
  };
  const left = traceOf("reopen").at(-2).process - 1;
  const ours = traceOf("reopen").filter(({ process = 1 }) => process === left);
  assert.equal(endingOf(ours), endingOf(reopened), client);
}

try {
  assert.equal(names.length, 14);
  let facts = 0;
  for (const name of names) facts += await compare(name);
  for (const client of new Set(names.map(clientOf))) await compareHabits(client);
  console.log(`The profiles give ${facts} offers and answers as the real clients did, but for what they list.`);
} finally {
  rmSync(scratch, { recursive: true });
}
