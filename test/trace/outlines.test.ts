import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { check, defineRule, lint } from "../../src/index.js";
import { outlineOf } from "../../src/model/outline.js";
import { LIMITS } from "../../src/support/limits.js";
import { OutlinePacker, OutlineUnpacker } from "../../src/trace/outline-chains.js";
import { folderWith, SAMPLE } from "../support/cli.js";

const message = (length) => ({ role: "user", parts: [{ kind: "text", length }] });
const outline = (lengths, tools = []) => ({ model: "m", tools, messages: lengths.map(message) });

test("any requests, in any chains, come out of a trace as they went in", () => {
  const requests = fc.array(fc.tuple(fc.nat(2), fc.array(fc.nat(4), { maxLength: 12 }), fc.boolean()));
  fc.assert(
    fc.property(requests, (list) => {
      const [packer, unpacker] = [new OutlinePacker(), new OutlineUnpacker()];
      for (const [number, [chain, lengths, hasTool]] of list.entries()) {
        const whole = outline(lengths, hasTool ? [{ name: "a" }] : []);
        expect(unpacker.unpack(number, JSON.parse(JSON.stringify(packer.pack(chain, number, whole))))).toEqual(whole);
      }
    }),
  );
});

test.each([
  ["grows", (history) => history],
  ["has a first message that always changes", (history) => [9000 + history.length, ...history]],
  ["keeps its first message and slides", (history) => [history[0], ...history.slice(-Math.ceil(history.length / 2))]],
  ["has many like messages", (history) => history.map((length) => length % 3)],
])("a history that %s takes room in step with its length", (_, sent) => {
  const bytesFor = (requests) => {
    const packer = new OutlinePacker();
    const history = Array.from({ length: requests * 2 }, (_, index) => index);
    return Array.from({ length: requests }, (_, index) =>
      JSON.stringify(packer.pack("s", index, outline(sent(history.slice(0, index * 2 + 2))))),
    ).join("").length;
  };
  expect(bytesFor(400) / bytesFor(40)).toBeLessThan(11);
});

test("an outline whose base is missing, or too short, is left out", () => {
  const unpacker = new OutlineUnpacker();
  unpacker.unpack(1, outline([1]));
  expect([
    unpacker.unpack(2, { model: "m", base: 7, tools: [], messages: [[0, 1]] }),
    unpacker.unpack(3, { model: "m", base: 1, messages: [[0, 2]] }),
  ]).toEqual([undefined, undefined]);
});

test("a request past the limit has no outline", () =>
  expect(
    outlineOf({ model: "m", tools: [], messages: Array(LIMITS.outlinedParts + 1).fill({ role: "user", parts: [] }) }),
  ).toBeUndefined());

test("a run's trace grows in step with its turns, holds no system prompt, and gives a user's rule the same requests as the run", async () => {
  const sizes = [];
  const extraRules = [
    defineRule({
      id: "ours/sizes",
      severity: "note",
      summary: "",
      fix: "",
      create: () => ({ modelRequest: ({ messages }) => sizes.push(messages.length) }),
    }),
  ];
  const text = `The first rule. ${"More rules. ".repeat(20)}The last rule.`;
  const traced = async (turns) => {
    const traceDir = folderWith();
    const run = async (driver) => {
      const agent = await driver.start();
      const session = await agent.newSession({
        systemPrompt: { mode: "append", content: [{ type: "text", text }] },
      });
      for (let turn = 0; turn < turns; turn++) await session.prompt(driver.mark(), { model: { say: driver.mark() } });
    };
    await check({
      command: [...SAMPLE, "--model"],
      scriptedModel: true,
      traceDir,
      only: ["ours"],
      extraScenarios: [{ id: "ours/a", summary: "", run }],
      extraRules,
    });
    return join(traceDir, "ours.a.ndjson");
  };
  const short = await traced(10);
  sizes.length = 0;
  const long = await traced(100);
  expect(statSync(long).size / statSync(short).size).toBeLessThan(10);
  const times = (words) => readFileSync(long, "utf8").split(words).length - 1;
  // session/new has the whole text. None of the 100 requests that repeat it has any.
  expect([times("The first rule."), times("The last rule.")]).toEqual([1, 1]);
  await lint([long], { extraRules });
  const due = Array.from({ length: 100 }, (_, turn) => turn * 2 + 2);
  expect(sizes).toEqual([...due, ...due]);
});
