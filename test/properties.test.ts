import { openSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { validatorFor } from "../src/protocol/validate.js";
import { renderJunit } from "../src/report/junit.js";
import { WireCapture } from "../src/trace/capture.js";
import { readTrace } from "../src/trace/read.js";
import { TraceWriter } from "../src/trace/write.js";
import { folderWith } from "./support/cli.js";
import * as t from "./support/traces.js";

fc.configureGlobal({ seed: 20_260_101, numRuns: 300 });

const OPTION = {
  id: "m",
  name: "M",
  category: "mode",
  type: "select",
  currentValue: "a",
  options: [{ value: "a", name: "A" }],
};
const DIFF = { type: "diff", path: "/a", oldText: null, newText: "b" };
const RICH = t.eventsOf([
  t.opened(
    { loadSession: true, sessionCapabilities: { list: {}, close: {} } },
    { configOptions: [OPTION], modes: { currentModeId: "a", availableModes: [{ id: "a", name: "A" }] } },
  ),
  t.calling(),
  t.toolUpdate({
    status: "in_progress",
    kind: "edit",
    locations: [{ path: "/a", line: 1 }],
    content: [DIFF, { type: "content", content: { type: "text", text: "x" } }],
  }),
  [
    t.permission(),
    t.choose("yes"),
    t.effect("present", { cwd: "/work", output: "x" }),
    t.asks("fs/read_text_file", { path: "/a", line: 1 }),
    t.told({ result: {} }),
  ],
  [
    t.update("plan", { entries: [{ content: "a", priority: "low", status: "pending" }] }),
    t.update("usage_update", { used: 1, size: 2 }),
    t.chunk("Grüße 👋"),
    t.stop(),
  ],
  [
    t.request("session/set_config_option", { ...t.S, configId: "m", value: "a" }),
    t.ok({ configOptions: [OPTION] }),
    t.update("config_option_update", { configOptions: [OPTION] }),
  ],
  [
    t.request("session/list"),
    t.ok({ sessions: [{ ...t.S, cwd: "/work" }], nextCursor: "2" }),
    t.request("session/load", { ...t.S, ...t.NEW }),
    t.userChunk("Hi"),
    t.ok(),
  ],
  [t.prompt([{ type: "resource_link", uri: "file:///a", name: "a" }]), t.error(-32603, "No", { why: "x" })],
  [
    t.HELD,
    t.cancel(),
    t.modelEnds(true),
    t.stop("cancelled"),
    t.QUIET,
    t.prompt(),
    t.timeout(),
    { event: "stdin-closed" },
    { event: "exit", code: 0 },
  ],
]);

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, null, -1, 1.5, "text", "__proto__", [], [null], { toString: 1 }, [{ toString: 1 }]),
);
const mutation = fc.tuple(fc.nat(), oddValue);

/** Replaces one value, at any depth, of a JSON object. */
function mutated(original, [place, value]) {
  const copy = structuredClone(original);
  const slotsOf = (owner) =>
    Object.keys(owner).flatMap((key) => [
      [owner, key],
      ...(owner[key] && typeof owner[key] === "object" ? slotsOf(owner[key]) : []),
    ]);
  const slots = slotsOf(copy);
  const [owner, key] = slots[place % slots.length] ?? [copy, "extra"];
  owner[key] = value;
  return JSON.parse(JSON.stringify(copy));
}

test("any split of the same bytes gives the same findings", () => {
  const lines = [t.chunk("Grüße 👋").line, "a log line", "", `${t.toolCall({ status: "done" }).line}\r`];
  const bytes = Buffer.concat([
    Buffer.from(`${lines.join("\n")}\n`),
    Buffer.from([0xff, 0x0a]),
    Buffer.from(t.chunk().line),
  ]);
  const findingsWith = (cuts) => {
    const events = [];
    const capture = new WireCapture("agent", (event) => events.push(event), expect.unreachable);
    const ends = [...cuts.toSorted((a, b) => a - b), bytes.length];
    for (const [index, end] of ends.entries()) capture.push(bytes.subarray(ends[index - 1] ?? 0, end));
    capture.flush();
    return t.judge([t.OPEN, t.prompt(), events]).findings;
  };
  const whole = findingsWith([]);
  expect(whole).toHaveLength(5);
  fc.assert(
    fc.property(
      fc.array(fc.nat(bytes.length), { maxLength: 60 }),
      (cuts) => void expect(findingsWith(cuts)).toEqual(whole),
    ),
  );
});

test("no sequence of events makes the judge, or a report of it, throw", () => {
  const edit = fc.tuple(
    fc.constantFrom("mutate", "mutate", "mutate", "drop", "copy"),
    fc.nat(RICH.length - 1),
    mutation,
  );
  const survives = (edits) => {
    const events = [...RICH];
    for (const [kind, at, change] of edits) {
      const event = events[at % events.length];
      if (kind === "drop") events.splice(at, 1);
      else if (kind === "copy") events.splice(change[0] % events.length, 0, event);
      else if (event.line)
        events[at % events.length] = { ...event, line: JSON.stringify(mutated(JSON.parse(event.line), change)) };
    }
    expect(renderJunit(t.judgeEvents(events), false)).toContain("</testsuites>");
  };
  fc.assert(fc.property(fc.array(edit, { minLength: 4, maxLength: 20 }), survives), { numRuns: 1200 });
});

test("a trace read back equals what was written", async () => {
  const path = join(folderWith(), "trace.ndjson");
  const fromBytes = (bytes) => ({ t: 1, from: "agent", line: bytes.toString(), base64: bytes.toString("base64") });
  const event = fc.oneof(
    fc.constantFrom(...RICH),
    fc.record({ t: fc.nat(), from: fc.constantFrom("agent", "client"), line: fc.string({ unit: "binary" }) }),
    fc.uint8Array({ minLength: 1 }).map((bytes) => fromBytes(Buffer.from(bytes))),
  );
  const header = { acpCheckTrace: 1, scenario: "a/b" };
  const roundTrip = async (events) => {
    const writer = new TraceWriter(openSync(path, "w"), header);
    for (const written of events) writer.write(written);
    writer.close();
    const read = [];
    await readTrace(path, { header: (entry) => read.push(entry), event: (entry) => read.push(entry) });
    expect(read).toEqual([header, ...events]);
  };
  await fc.assert(fc.asyncProperty(fc.array(event), roundTrip), { numRuns: 100 });
});

test("the tuned validators accept exactly what the unmodified schema does", () => {
  const { $defs } = JSON.parse(
    readFileSync(createRequire(import.meta.url).resolve("@agentclientprotocol/sdk/schema/v1/schema.json"), "utf8"),
  );
  const inRange = (least, most) => ({ type: "number", validate: (value) => value >= least && value <= most });
  const formats = {
    uint16: inRange(0, 2 ** 16 - 1),
    uint32: inRange(0, 2 ** 32 - 1),
    uint64: inRange(0, 2 ** 64),
    int32: inRange(-(2 ** 31), 2 ** 31 - 1),
    int64: inRange(-(2 ** 63), 2 ** 63),
    double: true,
    uri: true,
  };
  const ajv = new Ajv2020({ strict: false, formats, schemas: [{ $id: "v1", $defs }] });
  const DEFINITIONS = {
    "agent notification session/update": "SessionNotification",
    "agent request session/request_permission": "RequestPermissionRequest",
    "agent request fs/read_text_file": "ReadTextFileRequest",
    "agent response initialize": "InitializeResponse",
    "agent response session/new": "NewSessionResponse",
    "agent response session/prompt": "PromptResponse",
    "agent response session/list": "ListSessionsResponse",
    "agent response session/set_config_option": "SetSessionConfigOptionResponse",
  };
  const bodies = RICH.filter(({ from }) => from === "agent")
    .map(({ line }) => JSON.parse(line))
    .flatMap(({ params, result }) => params ?? result ?? []);
  const verdicts = new Set();
  const agree = (body, change) => {
    for (const [key, name] of Object.entries(DEFINITIONS)) {
      const value = mutated(body, change);
      const official = ajv.getSchema(`v1#/$defs/${name}`)(value);
      verdicts.add(official);
      if (validatorFor(key)(value) !== official) throw new Error(`${name} differs on ${JSON.stringify(value)}`);
    }
  };
  fc.assert(fc.property(fc.constantFrom(...bodies), mutation, agree), { numRuns: 3000 });
  expect(verdicts).toEqual(new Set([true, false]));
});
