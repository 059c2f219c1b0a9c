import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRecording } from "../../src/features/replay/recording.js";
import { lint } from "../../src/index.js";
import { Redactor } from "../../src/trace/redaction/redact.js";
import { TraceRedactor } from "../../src/trace/redaction/split-secrets.js";
import { packedIn } from "../support/browser.js";
import { cli, folderWith, SAMPLE } from "../support/cli.js";
import * as t from "../support/traces.js";

const TOKEN = "QZ01X23Y45W67V89U-QZ#JK";
const SHORT = "qzupq";
const KEY = `sk-${"QZ0UP".repeat(6)}`;

const line = (from, message) => ({ t: 0, from, line: JSON.stringify({ jsonrpc: "2.0", ...message }) });
const update = (update, sessionId = "s") => line("agent", { method: "session/update", params: { sessionId, update } });
const chunk = (text, sessionId) =>
  update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } }, sessionId);
const prompt = line("client", { id: 1, method: "session/prompt", params: { sessionId: "s" } });
const ending = (stopReason) => line("agent", { id: 1, result: { stopReason } });
const textOf = (event) => JSON.parse(event.line).params?.update?.content?.text ?? "";

function through(events, redactor = new Redactor({ environments: [{ TOKEN, DB_PASSWORD: SHORT }] })) {
  const [kept, shown] = [[], []];
  const trace = new TraceRedactor(redactor, (event) => kept.push(event));
  for (const event of events) trace.push(event, undefined, (one) => void shown.push(one));
  return { kept, shown };
}

const cutAt = (text, places) =>
  [0, ...places.map((place) => place % text.length), text.length]
    .sort((a, b) => a - b)
    .flatMap((end, index, all) => (index === 0 ? [] : text.slice(all[index - 1], end)));
const places = fc.array(fc.nat(), { maxLength: 60 });

test.each([
  ["a known secret", TOKEN, 0],
  ["a short password", SHORT, 0],
  ["a key that only its shape gives away", KEY, "sk".length],
  ["such a key that begins in lower case", `sk-proj-made${KEY.slice(3)}`, "sk".length],
  ["a value that only its name gives away", "password=QZ0UP1QZ2", "password=".length],
  ["a bearer token", "Bearer qzupqzup1qz2", "Bearer ".length],
])("however %s is cut, none of it is kept, and the text around it is", (_, secret, most) =>
  fc.assert(
    fc.property(places, fc.constantFrom(" and after", ""), (cuts, after) => {
      const pieces = cutAt(`some words before ${secret}${after}`, cuts);
      const between = (piece) => [chunk(piece), chunk("", "other"), { t: 0, event: "stderr", text: "" }];
      const events = [prompt, ...pieces.flatMap(between), ending("end_turn")];
      const { kept } = through(events);
      expect(kept.map(({ from, event }) => from ?? event)).toEqual(events.map(({ from, event }) => from ?? event));
      const text = kept.map((event) => (event.line ? textOf(event) : "")).join("");
      const [, left] = new RegExp(`^some words before (.*?)(?:\\[redacted\\])+${after}$`).exec(text);
      expect(secret.slice(0, most).startsWith(left), text).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  ),
);

test("what is shown at once has no more than the first letters of a known secret", () =>
  fc.assert(
    fc.property(places, (cuts) => {
      const { shown } = through(cutAt(TOKEN, cuts).map((piece) => chunk(piece)));
      expect(shown.map(textOf).join("")).toMatch(/^(Q|QZ|QZ0)?(\[redacted\])+$/);
    }),
    { seed: 1 },
  ));

test("a URL's password is removed, though only the @ after it gives it away", () =>
  fc.assert(
    fc.property(places, (cuts) => {
      const pieces = cutAt("see db://me:qz0upqz0up@host/a", cuts).map((piece) => chunk(piece));
      const { kept } = through([prompt, ...pieces, ending("end_turn")]);
      expect(kept.map(textOf).join("")).toMatch(/^see db:\/\/me:(\[redacted\])+@host\/a$/);
    }),
    { seed: 1, numRuns: 300 },
  ));

test("a chunk that ends in a secret's first letter holds the trace up only for a while", () => {
  const logged = (t) => ({ t, event: "stderr", text: "" });
  const events = [chunk("an IQ"), logged(100), logged(3000)];
  expect([through(events.slice(0, 2)).kept, through(events).kept]).toEqual([[], events]);
});

test("text that only begins like a secret is kept byte for byte", () =>
  fc.assert(
    fc.property(places, (cuts) => {
      const pieces = cutAt(
        `${TOKEN.slice(0, -1)} ${SHORT}s a${SHORT} http://host:80/ password: required, sk-A1 ${TOKEN.slice(0, 12)}`,
        cuts,
      );
      const events = [prompt, ...pieces.map((piece) => chunk(piece)), ending("end_turn")];
      expect(through(events).kept).toEqual(events);
    }),
    { seed: 1, numRuns: 300 },
  ));

test.each([ending("cancelled"), { t: 0, event: "exit" }])("half a secret is removed where %j cuts it", (end) =>
  expect(textOf(through([prompt, chunk(`is ${TOKEN.slice(0, 4)}`), end]).kept[1])).toBe("is [redacted]"),
);

test("a key that ends one turn does not take the next turn's first word along", () => {
  const { kept } = through([prompt, chunk(KEY), ending("end_turn"), prompt, chunk("Sure")]);
  expect(kept.map(textOf)).toEqual(["", "[redacted]", "", "", "Sure"]);
});

test("a long chunk that holds one secret and begins another loses both", () => {
  const filler = " word".repeat(2000);
  const pieces = [`${TOKEN}${filler} ${TOKEN.slice(0, 5)}`, TOKEN.slice(5, 9), `${TOKEN.slice(9)}.`];
  expect(through(pieces.map((piece) => chunk(piece))).kept.map(textOf)).toEqual([
    `[redacted]${filler} [redacted]`,
    "[redacted]",
    "[redacted].",
  ]);
});

test.each([
  ["a terminal's output", (text) => ({ sessionUpdate: "terminal_output_chunk", terminalId: "x", data: btoa(text) })],
  [
    "a tool call's content",
    (text) => ({ sessionUpdate: "tool_call_content_chunk", toolCallId: "c", content: { content: { text } } }),
  ],
])("a secret that is split in %s is removed", (_, carrying) => {
  const sent = (texts) => texts.map((text) => update(carrying(text)));
  expect(through(sent([`a ${TOKEN.slice(0, 9)}`, `${TOKEN.slice(9)} b`])).kept).toEqual(
    sent(["a [redacted]", "[redacted] b"]),
  );
});

test("a private key that is logged a line at a time is removed", () => {
  const logged = (texts) => texts.map((text) => ({ t: 0, event: "stderr", text }));
  const around = (body) => logged(["-----BEGIN PRIVATE KEY-----", ...body, "-----END PRIVATE KEY-----", "Ready"]);
  expect(through(around(["MadeUp".repeat(10), "Ma=="])).kept).toEqual(around(["[redacted]", "[redacted]"]));
});

test("a stream that stops in the middle of a secret holds back only so many events", () =>
  expect(through([chunk(TOKEN.slice(0, 9)), ...Array(6000).fill(chunk("a ", "other"))]).kept).toHaveLength(6001));

test.each(["a", "key:{", 'password="', "sk-", "eyJaaaaaaaaaa.", "://a:", "-----BEGIN PRIVATE KEY----- AAAA ", "…"])(
  "half a megabyte of %j is cleared in time",
  (unit) => {
    const text = `${unit.repeat(500_000 / unit.length)} ${TOKEN} key`;
    const redactor = new Redactor({ values: [TOKEN], files: [text] });
    expect(textOf(through([chunk(text), ending("end_turn"), { t: 0, event: "end" }], redactor).kept[0])).not.toContain(
      TOKEN,
    );
    expect(redactor.text(text)).not.toContain(TOKEN);
  },
);

test("a secret beside the text is removed from each of many like chunks", () => {
  const chunks = ["a", "b", "c", "d", "e"].map((text) => chunk(text, TOKEN));
  expect(JSON.stringify(through(chunks))).not.toContain(TOKEN);
});

test("a recording's streamed secret is not replayed", async () => {
  const trace = [t.OPEN, t.prompt(), t.chunk(`is ${KEY.slice(0, 9)}`), t.chunk(KEY.slice(9)), t.stop()];
  const { actions } = await readRecording(join(folderWith({ trace: t.ndjson(trace) }), "trace"), new Redactor());
  expect(JSON.stringify(actions)).toMatch(/^(?!.*QZ0).*is \[redacted\]/);
});

test("no output of a run has a piece of a streamed secret, and its trace is judged as the run was", async () => {
  const cwd = folderWith({
    "says.yaml": `id: ours/says\nsummary: Streams\nsteps:\n  - prompt: Go\n    model: [{ say: "QZ01 QZ23 QZ45 QZ67, and so it goes on" }]\n`,
  });
  const outputs = ["--trace-dir", ".", "--html", "a.html", "--json", "a.json", "--junit", "a.xml", "--verbose"];
  const choice = ["--scripted-model", "--scenario", "says.yaml", "--only", "ours"];
  const env = { MY_PASSWORD: "QZ01 QZ23 QZ45 QZ67" };
  const { stdout, exitCode } = await cli([...choice, ...outputs, ...SAMPLE, "--model"], { cwd, env });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const written = readdirSync(cwd).filter((name) => /\.(ndjson|json|xml)$/.test(name));
  expect([exitCode, read("ours.says.ndjson")]).toEqual([0, expect.stringContaining("[redacted]")]);
  expect([stdout, ...written.map(read), packedIn(read("a.html"))].join()).not.toMatch(/QZ\d\d/);
  expect(await lint([cwd])).toMatchObject({ verdict: "pass", findings: JSON.parse(read("a.json")).findings });
});
