import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TraceJudge } from "../../src/judge/engine/trace-judge.js";
import { blocksOfChanges } from "../../src/judge/snapshot/blocks.js";
import { compare } from "../../src/judge/snapshot/compare.js";
import { snapshotText } from "../../src/judge/snapshot/text.js";
import { identityOf } from "../../src/judge/snapshot/tree.js";
import { inert } from "../../src/support/text.js";
import { parseYaml } from "../../src/support/yaml-file.js";

/** A trace that saw these facts of its conversation, and these hosts. */
function trace(id, facts, { hosts = [], header = {}, ...rest } = {}) {
  const judge = new TraceJudge(id, { acpCheckTrace: 1, scenario: id, ...header }, [], {});
  judge.push({ t: 0, event: "end" });
  const sightings = [{ path: ["conversations", id], facts, evidence: (inside) => [{ text: inside.join() }] }];
  const members = hosts.map((member) => ({ path: ["machine", "hosts"], member, at: { text: member } }));
  return { ...judge.result(), seen: { sightings, members }, ...rest };
}

const diffOf = (accepted, ...traces) => blocksOfChanges(compare(accepted, traces).changes).flatMap(({ diff }) => diff);
const TWO = { machine: { hosts: ["a", "b"] }, conversations: { "x/one": { n: 1 }, "x/two": { n: 2 } } };
const one = (more) => trace("x/one", { n: 1 }, more);
const two = (more) => trace("x/two", { n: 2 }, more);

describe("only what a run saw is compared or updated", () => {
  test("a part of a run leaves the rest alone", () => {
    expect(compare(TWO, [one({ hosts: ["a"] })])).toMatchObject({ changes: [], updated: TWO, facts: 2 });
  });

  test("what a sighting lacks is gone", () => {
    const { updated } = compare(TWO, [trace("x/one", { m: 1 })]);
    expect(updated.conversations).toEqual({ "x/one": { m: 1 }, "x/two": { n: 2 } });
    expect(diffOf(TWO, trace("x/one", undefined))).toEqual(["  conversations:", "-   x/one:", "-     n: 1"]);
  });

  test("a new member always differs, and a missing one only when all conversations ended", () => {
    expect(diffOf(TWO, one({ hosts: ["c"] }))).toEqual(["  machine.hosts:", "+   - c"]);
    expect(compare(TWO, [one({ hosts: ["c"] })]).updated.machine.hosts).toEqual(["a", "b", "c"]);
    expect(diffOf(TWO, one({ hosts: ["a"] }), two())).toEqual(["  machine.hosts:", "-   - b"]);
    expect(diffOf(TWO, one({ hosts: ["a"] }), two({ cutShort: true }))).toEqual([]);
  });

  test("a new member stands with the one that it replaces, which a part of a run only names", () => {
    const was = { ...TWO, machine: { hosts: ["api.example.test", "logs.test"] } };
    const now = one({ hosts: ["api.example.test", "logs2.test"] });
    expect(diffOf(was, now, two())).toEqual(["  machine.hosts:", "-   - logs.test", "+   - logs2.test"]);
    expect(diffOf(was, now)).toEqual(["  machine.hosts:", "    - logs.test", "+   - logs2.test"]);
    expect(compare(was, [now]).unjudged).toEqual({ members: 1, conversations: ["x/two"] });
  });

  test("a list that lost its last member goes", () => {
    expect(compare(TWO, [one(), two()]).updated).toEqual({ conversations: TWO.conversations });
  });

  test("a deleted scenario's conversation is gone, and that of one that did not run is kept", () => {
    const among = (...existing) => compare(TWO, [one({ hosts: ["a", "b"], header: { existing } })]);
    expect(among("x/one", "x/two").changes).toEqual([]);
    expect(Object.keys(among("x/one").updated.conversations)).toEqual(["x/one"]);
  });

  test.for([
    ["interrupted", { scenario: { id: "x/one", status: "interrupted" } }],
    ["cut by --bail", { bailed: true }],
    ["in doubt", { doubts: [{ reason: "shortened" }] }],
    ["partly unread", { isPartlyUnread: true }],
  ])("a trace that is %s shows nothing", ([, more]) => {
    expect(compare(TWO, [trace("x/one", { n: 9 }, more)])).toMatchObject({ changes: [], facts: 0 });
  });

  test("v2 has a part of its own, which is gone if the agent no longer speaks it", () => {
    const { updated } = compare(TWO, [trace("x/one", { n: 5 }, { header: { protocolVersion: 2 } })]);
    expect(updated).toEqual({ ...TWO, v2: { conversations: { "x/one": { n: 5 } } } });
    const refused = trace("x/one", undefined, { header: { protocolVersion: 2, triesBoth: true }, speaksOnly: 1 });
    const lost = compare({ ...updated, v2: { ...updated.v2, offers: { name: "a" } } }, [one(), refused]);
    expect(lost.updated).toEqual(TWO);
    expect(blocksOfChanges(lost.changes)).toMatchObject([{ message: "The agent no longer speaks protocol v2." }]);
  });
});

describe("a diff", () => {
  const calls = (...kinds) => ({ calls: kinds.map((kind) => ({ kind, title: "t" })) });
  const accepted = { conversations: { "x/one": calls("read", "edit", "execute") } };

  test("aligns lists, and cites the place in what was seen", () => {
    const now = trace("x/one", calls("think", "read", "edit", "other"));
    expect(diffOf(accepted, now)).toEqual([
      "  conversations.x/one.calls:",
      "+   - kind: think",
      "+     title: t",
      "  conversations.x/one.calls[2]:",
      "-   kind: execute",
      "+   kind: other",
    ]);
    const cited = compare(accepted, [now]).changes.flatMap((change) => change.evidence());
    expect(cited).toEqual([{ text: "calls,0" }, { text: "calls,3,kind" }]);
  });

  test("shows one change in many conversations once, and names them", () => {
    const was = { conversations: { "x/one": calls("edit"), "x/two": calls("read", "edit") } };
    const { changes } = compare(was, [trace("x/one", calls("other")), trace("x/two", calls("read", "other"))]);
    expect(blocksOfChanges(changes)).toMatchObject([
      {
        message: expect.stringContaining("in the same way in 2 conversations: x/one, x/two."),
        diff: ["  conversations.x/one.calls[0]:", "-   kind: edit", "+   kind: other"],
      },
    ]);
  });

  test("takes a conversation's first line for the same change as a further line", () => {
    const was = { conversations: { "x/one": "as usual", "x/two": "as usual", "x/three": ["a"] } };
    const { changes } = compare(was, [trace("x/one", ["b"]), trace("x/two", ["b"]), trace("x/three", ["a", "b"])]);
    expect(blocksOfChanges(changes)).toMatchObject([{ subject: "x/one and 2 more" }]);
  });

  test("of many changes has few blocks, and loses none", () => {
    const ids = Array.from({ length: 50 }, (_, n) => `x/${n}`);
    const was = { conversations: Object.fromEntries(ids.map((id) => [id, { n: id }])) };
    const blocks = blocksOfChanges(
      compare(
        was,
        ids.map((id) => trace(id, { n: 0 })),
      ).changes,
    );
    expect(blocks).toHaveLength(4);
    expect(blocks.flatMap(({ diff }) => diff)).toHaveLength(150);
  });
});

describe("the file", () => {
  const awkward = [
    "__proto__",
    "<<",
    "10",
    "9",
    "null",
    "yes",
    "",
    " a",
    "a\r\nb",
    "\u001b[2J",
    "\u202e",
    "::error::",
    "##[x]",
    "- a",
    "a, b",
    "~",
  ];
  const text = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "binary" }), fc.string());
  const { facts } = fc.letrec((tie) => ({
    facts: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.integer(),
      fc.boolean(),
      fc.array(tie("facts"), { maxLength: 3 }),
      fc.dictionary(text, tie("facts"), { maxKeys: 3 }),
    ),
  }));

  test("gives back any facts, and holds nothing that acts on a terminal", () => {
    const holds = (offers) => {
      const tree = { offers, v2: { offers } };
      const written = snapshotText(tree);
      expect(identityOf(parseYaml(written, "file", "snapshot").content)).toBe(
        identityOf({ acpCheckSnapshot: 1, ...tree }),
      );
      expect(written.split("\n").filter((line) => inert(line) !== line)).toEqual([]);
    };
    fc.assert(fc.property(facts, holds), { seed: 1, numRuns: 500 });
  });

  test("has its parts in order, sorted keys, and short lists on one line", () => {
    const long = "word ".repeat(40).trim();
    const lines = snapshotText({ conversations: { b: long, a: ["x", "y"] }, offers: { 10: [long], 9: true } }).split(
      "\n",
    );
    expect(lines.filter((line) => line !== "" && !line.startsWith("#"))).toEqual([
      "acpCheckSnapshot: 1",
      "offers:",
      '  "10":',
      `    - ${long}`,
      '  "9": true',
      "conversations:",
      "  a: [x, y]",
      `  b: ${long}`,
    ]);
  });
});
