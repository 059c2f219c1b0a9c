import { expect, test } from "vitest";
import { modelRules } from "../../src/rules/model/index.js";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import { testRules } from "./cases.js";
import { LATE_CASES, lastFour, session } from "./long-session.js";

const { OPEN, PLAIN, chunk, stop } = t;
const { mark, text, user, asked, answered, chat, typed, modelRound, result, outputOf } = f;
const FIRST = [asked(1), answered(1)];
const saidBy = (role, words) => ({ role, parts: [{ ...text(words), length: words.length }] });
const calledWith = (input) => [
  asked(1),
  f.assistant({ kind: "call", id: "c1", name: "shell", length: input.length }),
  result("c1", outputOf(1)),
];
const S2 = { sessionId: "s2" };

const twoBlocks = (...parts) => [
  OPEN,
  typed(mark(1), [{ type: "text", text: mark(2) }]),
  modelRound([user(...parts)]),
  chunk(),
  stop(),
];

const IMAGE = { type: "image", mimeType: "image/png", data: "AAAA" };
const PNG = { kind: "image", length: 70, mimeType: "image/png", sniffedType: "image/png" };
const EMBEDDED = { type: "resource", resource: { uri: `file:///${mark(8)}/a.txt`, text: mark(9) } };
const attached = (blocks, ...parts) => [
  t.opened({ promptCapabilities: { image: true, audio: true, embeddedContext: true } }),
  typed(mark(1), blocks),
  modelRound([user(text(mark(1)), ...parts)]),
  chunk(),
  stop(),
];

const ended = (serves, ...ending) => [typed(mark(1)), modelRound([asked(1)], { serves }), ending];
const instructed = (...messages) => [
  t.greeted({ agentCapabilities: { sessionCapabilities: { systemPrompt: {} } } }),
  t.request("session/new", { ...t.NEW, systemPrompt: { mode: "append", content: [{ type: "text", text: mark(9) }] } }),
  t.ok(t.S),
  chat(1, messages),
];

const on = (currentValue) => ({
  configOptions: [
    {
      id: "m",
      name: "M",
      category: "model",
      type: "select",
      currentValue,
      options: ["small", "large", "auto"].map((value) => ({ value, name: value })),
    },
  ],
});
const choosing = (value, model) => [
  t.opened({ loadSession: true }, on("small")),
  chat(1),
  t.request("session/set_config_option", { ...t.S, configId: "m", value }),
  t.ok(on(value)),
  chat(2, FIRST, { outline: { model } }),
];
const reloaded = (reported, model) => [
  choosing("large", "large"),
  f.inSecondProcess(
    f.restarted("session/load", { loadSession: true }, { answer: on(reported) }),
    chat(3, [], { outline: { model } }),
  ),
];

const DAMAGE = { kind: "characters", at: 1, length: 4, sent: "Köln", got: "K?ln" };
const FAILING = { exitCode: 43 };

testRules(
  modelRules.map(({ id }) => id),
  {
    "model/prompt": {
      passes: twoBlocks(text(mark(1), mark(2))),
      fails: { text: twoBlocks(text(mark(1))), twice: [OPEN, chat(1, [asked(1)])] },
      unexercised: PLAIN,
    },
    "model/text-intact": {
      passes: [
        OPEN,
        chat(1, [], { copies: [{ of: "prompt" }, { of: "file", damage: { ...DAMAGE, kind: "line-ends" } }] }),
      ],
      fails: {
        ...Object.fromEntries(
          ["prompt", "attachment", "output", "file", "earlier-prompt", "answer", "arguments"].map((of) => [
            of,
            [OPEN, chat(1, [], { copies: [{ of, damage: DAMAGE }] })],
          ]),
        ),
        "reasoning = note": [
          OPEN,
          chat(1, [], { copies: [{ of: "reasoning", damage: { ...DAMAGE, kind: "line-ends" } }] }),
        ],
        "file = note": [OPEN, chat(1, [], { copies: [{ of: "file", damage: { ...DAMAGE, kind: "cut", at: 5000 } }] })],
      },
      unexercised: [OPEN, chat(1)],
    },
    "model/attachments": {
      passes: attached([IMAGE, EMBEDDED], PNG, text(mark(9))),
      fails: {
        image: attached([IMAGE], { kind: "image", length: 0, url: "file:///a.png" }),
        audio: attached([{ ...IMAGE, type: "audio" }]),
        resource: attached([EMBEDDED], text(mark(8))),
        "blob = note": attached([{ type: "resource", resource: { uri: EMBEDDED.resource.uri, blob: "AAAA" } }]),
      },
      unexercised: attached([IMAGE], { ...text(), mentions: ["image"] }),
    },
    "model/history": {
      passes: [OPEN, chat(1), chat(2, FIRST)],
      fails: {
        prompt: [OPEN, chat(1), chat(2)],
        answer: [OPEN, chat(1), chat(2, [asked(1)])],
        twice: [OPEN, chat(1), chat(2, [...FIRST, ...FIRST])],
        speaker: [OPEN, chat(1), chat(2, [asked(1), saidBy("user", mark(101))])],
        "call-arguments = note": [OPEN, f.ran(), chat(2, calledWith("{}"))],
        "early-turn": session(6, lastFour),
        order: [OPEN, chat(1), chat(2, FIRST.toReversed())],
        "cancelled-prompt = note": [OPEN, ended("text", t.cancel(), stop("cancelled")), chat(2)],
        "refused-prompt = note": [OPEN, ended("refusal", stop("refusal")), chat(2, [asked(1)])],
        "tool-round": [OPEN, f.ran(), chat(2, [asked(1)])],
        "tool-output = note": [
          OPEN,
          f.ran(),
          chat(2, [...calledWith("{command}").slice(0, 2), result("c1", "[cleared]")]),
        ],
      },
      unexercised: [OPEN, chat(1)],
    },
    ...LATE_CASES,
    "model/isolation": {
      passes: [OPEN, t.newSession(S2), chat(1), chat(2, [], { session: S2 })],
      fails: { "other-session": [OPEN, t.newSession(S2), chat(1), chat(2, [answered(1)], { session: S2 })] },
      unexercised: [OPEN, chat(1), chat(2, FIRST)],
    },
    "model/system-prompt": {
      passes: instructed({ role: "system", parts: [text(mark(9))] }),
      fails: { lost: instructed() },
      unexercised: [t.opened({ sessionCapabilities: { systemPrompt: {} } }), chat(1)],
    },
    "model/chosen": {
      passes: reloaded("large", "large"),
      fails: {
        ignored: choosing("large", "small"),
        "after-restore": reloaded("small", "large"),
        "forgotten = note": reloaded("small", "small"),
      },
      unexercised: choosing("auto", "small"),
    },
    "model/tool-results": {
      passes: [OPEN, f.ranBoth()],
      fails: {
        output: [OPEN, f.ran({ told: [result("c1", "OK")] })],
        "wrong-id": [OPEN, f.ranBoth({ told: [result("c1", outputOf(2)), result("c2", outputOf(1))] })],
        failure: [OPEN, f.ran({ told: [result("c1", "")] }, FAILING)],
        "turn-ended": [OPEN, f.ran({ told: undefined }, FAILING)],
        "rejection = note": [
          OPEN,
          f.ran({
            client: [t.toolCall(), t.permission(), t.choose("no")],
            told: [result("c1", "It ran.")],
            effects: { "job-1": [{}, "absent"] },
          }),
        ],
      },
      unexercised: [OPEN, chat(1)],
    },
  },
);

const messagesOf = (rule, steps) =>
  t.judge(steps).findings.flatMap((finding) => (finding.rule === rule ? finding.message : []));

test.each(
  Object.entries({
    "After session/load": [
      t.opened({ loadSession: true }),
      chat(1),
      f.inSecondProcess(f.restarted("session/load", { loadSession: true }), chat(2)),
    ],
    "After a cancel": [
      OPEN,
      chat(1),
      typed(mark(2)),
      modelRound([...FIRST, asked(2)]),
      t.cancel(),
      stop("cancelled"),
      chat(3, [asked(2)]),
    ],
    "After a failure of the model": [
      OPEN,
      chat(1),
      typed(mark(2)),
      modelRound([...FIRST, asked(2)], { serves: "http-400" }),
      t.error(-32603),
      chat(3),
    ],
  }),
)("history that is lost is reported as lost %s", (start, steps) =>
  expect(messagesOf("model/history", steps)).toEqual([
    expect.stringMatching(`^${start}, the request to the model lacks`),
  ]),
);

test.each([
  ["one of two images is lost", attached([IMAGE, IMAGE], PNG), /has 1 of the 2/],
  ["an image is encoded twice", attached([IMAGE], { ...PNG, sniffedType: undefined }), /bytes that are no image/],
  ["an image gets the wrong type", attached([IMAGE], { ...PNG, mimeType: "image/jpeg" }), /calls it image\/jpeg/],
])("%s", (_, steps, words) => expect(messagesOf("model/attachments", steps)).toEqual([expect.stringMatching(words)]));

test("a turn whose only request holds nothing of its prompt is a finding, not a doubt", () => {
  const report = t.judge(
    [OPEN, chat(1), typed(mark(2)), modelRound(FIRST, { script: undefined }), chunk(), stop()],
    t.SCENARIO,
  );
  expect([t.faultsOf(report), report.notices.join()]).toEqual([
    ["model/prompt"],
    expect.not.stringContaining("without asking"),
  ]);
});

test.each(
  Object.entries({
    "the whole history in one message": [
      OPEN,
      chat(1),
      typed(mark(2)),
      modelRound([user(text(mark(1), mark(101), mark(2)))]),
      chunk(),
      stop(),
    ],
    "an answer that is quoted in a transcript": [OPEN, chat(1), chat(2, [asked(1), user(text(mark(101)))])],
    "a call whose arguments are cut": [OPEN, f.ran(), chat(2, calledWith('{"command":"…"}'))],
    "a reminder that quotes the prompt": [OPEN, chat(1, [user({ ...text(mark(1)), length: 90 })])],
    "a summary in the place of the history": [
      OPEN,
      chat(1),
      modelRound(FIRST, { script: undefined, say: mark(50) }),
      chat(2, [user(text(mark(50)))]),
    ],
    "compacting after counts that fill the context": [
      OPEN,
      chat(1, [], { reply: { tokens: { input: 190_000, output: 10 } } }),
      chat(2),
    ],
    "dropping a prompt whose model failed": [OPEN, ended("http-400", t.error(-32603)), chat(2)],
    "a title request that is taken for the turn's, and holds only part of the prompt": [
      OPEN,
      typed(mark(1), [{ type: "text", text: mark(2) }]),
      modelRound([asked(1)], { toolsOffered: 0 }),
      modelRound([user(text(mark(1), mark(2)))], { toolsOffered: 1 }),
      chunk(),
      stop(),
    ],
    "a result that is passed on as plain text": [
      OPEN,
      f.ran({ told: [{ role: "system", parts: [text(outputOf(1))] }] }),
    ],
    "a command that is left running in the background": [
      OPEN,
      f.ran({ told: [result("c1", "Still running as session 3")] }),
    ],
    "long output that is cut for the model": [OPEN, f.ran({ told: [result("c1", "…last line")] }, { printed: 20_000 })],
    "an embedded file that is saved, and given by its path": attached([EMBEDDED], {
      ...text(mark(8)),
      mentions: ["resource"],
    }),
    "one mark that a scenario gives to two sessions": [OPEN, t.newSession(S2), chat(1), chat(1, [], { session: S2 })],
  }),
)("legal: %s", (_, steps) => expect(t.faultsOf(t.judge(steps))).toEqual([]));

test.each([
  ["an answer", "system", [asked(1), saidBy("system", mark(101))]],
  ["a prompt", "assistant", [saidBy("assistant", mark(1)), answered(1)]],
])("%s that comes back as the %s's has the wrong speaker", (_, role, history) => {
  expect(t.judge([OPEN, chat(1), chat(2, history)]).findings).toMatchObject([
    { rule: "model/history", subject: "speaker", message: expect.stringContaining(`a message of the ${role}.`) },
  ]);
});
