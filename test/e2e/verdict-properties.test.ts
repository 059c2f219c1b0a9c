import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { check } from "../../src/index.js";
import { TraceJudge } from "../../src/judge/engine/trace-judge.js";
import { reportOf } from "../../src/judge/verdict.js";
import { MISTAKES } from "../../src/protocol/probes.js";
import { RULES } from "../../src/rules/index.js";
import { Redactor } from "../../src/trace/redaction/redact.js";
import { TraceRedactor } from "../../src/trace/redaction/split-secrets.js";
import { SCENARIOS } from "../../suites/index.js";
import { faultLines, faulty, folderWith, SAMPLE, slowToStart } from "../support/cli.js";
import { MISHAPS, methodOf } from "../support/mishaps.js";

const SEED = 20_261_226;
/** Of how many scenarios one is taken. `.ci/full` takes them all. */
const ONE_IN = process.env.ACP_CHECK_FULL ? 1 : 5;
/** For what runs or judges the whole suite several times over. */
const WHOLE_SUITE = { timeout: 600_000 };

/** A trace is judged again for each mishap, and the sweep's would be longer than all the others together. */
function firstTrialsOf(events) {
  const starts = events.flatMap(({ line }, at) => (line?.includes('"method":"session/prompt"') ? at : []));
  return [
    ...events.slice(0, starts[9]),
    ...events.slice(events.findLastIndex(({ event }) => event === "stdin-closed")),
  ];
}

async function tracesOf(options) {
  const traceDir = folderWith();
  await check({ ...options, traceDir, repeat: 1 });
  return readdirSync(traceDir).flatMap((name) => {
    const [header, ...events] = readFileSync(join(traceDir, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return events.some(({ from }) => from)
      ? { header, events: header.scenario === "cancel/sweep" ? firstTrialsOf(events) : events }
      : [];
  });
}

function judgeOf({ header, events }) {
  const judge = new TraceJudge(header.scenario, header, RULES, {});
  for (const event of events) judge.push(event);
  judge.finish();
  return judge;
}

const judged = (trace) => judgeOf(trace).result();
const isIllegalAndUnanswered = ({ mistake, timeout }) => timeout && MISTAKES[mistake]?.isIllegal;

const reportOn = (...results) => reportOf(results, RULES, {});
const keysOf = ({ findings }) => findings.map(({ rule, subject }) => `${rule} ${subject}`);

const SOME_IN_V2 = ["turn/text", "cancel/mid-stream", "cancel/unanswered", "tool/rounds", "session/load", "subagent"];

const IDS = SCENARIOS.map(({ id }) => id).filter((id) => id !== "turn/text");
const [SHUFFLED] = fc.sample(fc.shuffledSubarray(IDS, { minLength: IDS.length }), { seed: SEED, numRuns: 1 });
/** Skips all but the nth sample. A scenario named in `only` has to be seen, which would make a pass harder to get. */
const sample = (nth) => ({ skip: SHUFFLED.filter((_, index) => (index + nth) % ONE_IN !== 0) });

let traces;
let moments;
let goodTurns;
beforeAll(async () => {
  traces = [
    ...(await tracesOf({ command: [...SAMPLE, "--model"], scriptedModel: true, isolate: true, ...sample(0) })),
    ...(await tracesOf({ command: [...SAMPLE, "--model"], scriptedModel: true, protocol: 2, only: SOME_IN_V2 })),
    ...(await tracesOf({ command: SAMPLE, isolate: true, ...sample(1) })),
    ...(await tracesOf({ command: slowToStart(SAMPLE), ...sample(2) })),
  ];
  moments = traces.flatMap((trace) => trace.events.flatMap((event, at) => (event.from ? { trace, at } : [])));
  goodTurns = new Map(
    traces.filter(({ header }) => header.scenario === "turn/text").map((trace) => [trace.header.run, judged(trace)]),
  );
}, WHOLE_SUITE.timeout);

/** Tries every moment: the traces are live, so a sample of moments would hit other ones in each run. */
function forMishaps(kinds, assertion) {
  for (const { trace, at } of moments) {
    const { header, events } = trace;
    for (const kind of kinds) assertion({ kind, trace, at, header, ...MISHAPS[kind](events, at, header) });
  }
}

const happened = ({ trace, at }, name) =>
  trace.events.slice(0, at + 1).some((event) => event.event === name && event.process === trace.events[at].process);

/** Where a mishap is no fault, and why. */
const HARMLESS = {
  "no request is open or follows, so there is nothing to keep silent about or to fail": ({ kind, request }) =>
    kind !== "crash" && !request,
  "the agent has been told to leave, and may go as it likes": (mishap) =>
    happened(mishap, "stdin-closed") ||
    (mishap.kind === "error" &&
      mishap.header.scenario === "process/shutdown" &&
      JSON.parse(mishap.request.line).id > 3),

  "a prompt sent during a turn may be refused": ({ kind, header, events, request }) =>
    kind === "error" &&
    header.scenario === "turn/overlap" &&
    request === events.filter((event) => event.from === "client" && methodOf(event) === "session/prompt")[1],

  "the client answered the permission request with an error or an option never offered": ({ kind, header, request }) =>
    kind === "error" && header.scenario === "tool/error" && methodOf(request) === "session/prompt",
};

/** Where a crash or a silence is a finding, but not an error. */
const MINOR = {
  "the client had broken the protocol just before": ({ events }) =>
    events.some(({ probe }) => ["before-initialize", "not-json", "not-a-request"].includes(probe)),
  "no client may send the request that went unanswered": ({ kind, events, header }) =>
    kind === "silence" && judgeOf({ header, events }).conversation.failures.some(isIllegalAndUnanswered),
  "the agent may be waiting for the silent MCP server": ({ kind, request }) =>
    kind === "silence" && request.probe === "mcp-broken",
};

test("an agent that crashes, falls silent or answers with an error never passes without a finding", WHOLE_SUITE, () => {
  forMishaps(["crash", "silence", "error"], (mishap) => {
    if (Object.values(HARMLESS).some((applies) => applies(mishap))) return;
    const { kind, trace, header, events, request } = mishap;
    const good = goodTurns.get(header.run);
    const report = reportOn(good, judged({ header, events }));
    if (report.verdict !== "pass") return;
    const where = `${kind} at ${methodOf(request)} ${request && JSON.parse(request.line).id} in ${header.scenario}, scripted model ${header.scriptedModel}`;
    const usual = keysOf(reportOn(good, judged(trace)));
    expect(
      keysOf(report).filter((key) => !usual.includes(key)),
      where,
    ).not.toEqual([]);
    expect(kind === "error" || Object.values(MINOR).some((applies) => applies(mishap)), where).toBe(true);
  });
});

const sent = (events, from, pattern) => events.some((event) => event.from === from && pattern.test(event.line));
const served = (kind) => (report) => report.stopReasons.some(({ modelEnding }) => kind.test(modelEnding));
const trials = ({ cancellations }) => cancellations.filter(({ moment }) => moment !== "giving-up");

/** What would give each claim the lie. */
const CONTRADICTIONS = [
  [/^no turn was cancelled/, (report) => trials(report).length > 0],
  [
    /no cancel trial was answered with "cancelled"/,
    (report) => trials(report).some(({ outcome }) => outcome === "cancelled"),
  ],
  [/no cancel was answered/, (report) => trials(report).some(({ latencyMs }) => latencyMs !== null)],
  [/too fast to tell/, (report) => !trials(report).some(({ outcome }) => outcome === "raced")],
  [
    /no cancel met a held model request/,
    (report) => trials(report).some(({ modelClosedMs, remark }) => modelClosedMs !== undefined && !remark),
  ],
  [
    /no command of the harness was seen running/,
    (report) => trials(report).some(({ commandGoneMs }) => commandGoneMs !== undefined),
  ],
  [/never hit its token limit/, served(/max-tokens/)],
  [/the model never refused/, served(/refusal/)],
  [/the model never failed/, served(/http|cut/)],
  [
    /needs the scripted model|never called the scripted model|uses no model/,
    (_, events) => events.some(({ event, script }) => event === "model-request" && script),
  ],
  [/the agent (wrote|sent) no message$/, (_, events) => sent(events, "agent", /./)],
  [/the agent sent no error/, (_, events) => sent(events, "agent", /"id":\d+,"error"/)],
  [/^no request was answered/, (_, events) => sent(events, "agent", /"(result|error)":/)],
  [/never asked permission|the agent sent no request/, (_, events) => sent(events, "agent", /request_permission/)],
  [/made no tool call|no tool call was announced/, (_, events) => sent(events, "agent", /"tool_call"/)],
  [/^no session was opened$/, (_, events) => sent(events, "agent", /"result":\{"sessionId"/)],
  [/^no turn that was let run gave a valid/, ({ stopReasons }) => stopReasons.some(({ got }) => got === "end_turn")],
  [/reported under/, ({ findings }, _, { id }) => !findings.some(({ explains }) => explains?.includes(id))],
];

test("no reason for a rule not being exercised is contradicted by its trace", WHOLE_SUITE, () => {
  forMishaps(Object.keys(MISHAPS), ({ kind, header, events, request }) => {
    const report = reportOn(judged({ header, events }));
    const untrue = report.rules.filter(
      (rule) =>
        rule.outcome === "not-exercised" &&
        CONTRADICTIONS.some(([claim, isUntrue]) => claim.test(rule.reason) && isUntrue(report, events, rule)),
    );
    expect(untrue, `${kind} in ${header.scenario}`).toEqual([]);
    const cancels = new Set(
      events.filter(({ line, moment, point }) => line && (moment ?? point) && moment !== "giving-up").map(({ t }) => t),
    );
    if (methodOf(request) === "session/prompt" && kind !== "silence")
      expect(trials(report).length, `the cancels of ${header.scenario}`).toBe(cancels.size);
  });
});

test("whatever is taken for a secret, a saved trace keeps its verdict and its findings", WHOLE_SUITE, async () => {
  const faults = ["relative-path", "runs-in-own-folder", "text-twice", "no-replay", "logs-mcp-secrets"];
  const only = [["tool/write"], ["tool/allow"], ["turn/text"], ["session/load"], ["mcp/stdio"]];
  const broken = await Promise.all(
    faults.map((name, index) =>
      tracesOf({ command: [...faulty(name), "--model"], scriptedModel: true, only: only[index] }),
    ),
  );
  const piece = fc.tuple(fc.nat(), fc.nat(), fc.integer({ min: 8, max: 30 }));
  const reports = new Map([...traces, ...broken.flat()].map((trace) => [trace, reportOn(judged(trace))]));
  const keepsVerdict = (trace, pieces) => {
    const values = pieces.map(([event, start, length]) => {
      const { line, text, cwd, name, output } = trace.events[event % trace.events.length];
      const source = line ?? text ?? cwd ?? output ?? name ?? "";
      return source.slice(start % (source.length + 1)).slice(0, length);
    });
    const redactor = new Redactor({ environments: values.map((API_KEY) => ({ API_KEY })) });
    const kept = [];
    const clearing = new TraceRedactor(redactor, (event) => kept.push(event));
    for (const event of trace.events) clearing.push(event);
    const [plain, redacted] = [reports.get(trace), reportOn(judged({ ...trace, events: kept }))];
    expect([redacted.verdict, faultLines(redacted)], `${trace.header.scenario} with ${JSON.stringify(values)}`).toEqual(
      [plain.verdict, faultLines(plain)],
    );
  };
  const anyTrace = fc.oneof(fc.constantFrom(...traces), fc.constantFrom(...broken.flat()));
  fc.assert(fc.property(anyTrace, fc.array(piece, { minLength: 1, maxLength: 3 }), keepsVerdict), {
    seed: SEED,
    numRuns: 1500,
    unbiased: true,
    includeErrorInReport: true,
  });
});
