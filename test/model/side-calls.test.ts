import { describe, expect, test } from "vitest";
import { Script } from "../../src/model/script.js";
import { ScriptedTexts } from "../../src/model/scripted-texts.js";
import { KnownShapes } from "../../src/model/shapes.js";
import { callsReviewedIn, decide, sideReply, signsOf } from "../../src/model/side-calls.js";
import { SlipWatch } from "../../src/model/slips.js";
import { Replays } from "../../src/run/replays.js";

const tool = (name, properties = {}) => ({
  name,
  parameters: { type: "object", properties, required: Object.keys(properties) },
});
const BASH = tool("bash", { command: { type: "string" } });
const [system, user, assistant] = ["system", "user", "assistant"].map((role) => (text) => ({
  role,
  parts: [{ kind: "text", text }],
}));
const round = (id) => [
  { role: "assistant", parts: [{ kind: "call", id }] },
  { role: "tool", parts: [{ kind: "result", id }] },
];
const scriptOf = (number, ...signs) => new Script(number, { sessionId: "s1", signs, steps: [] });
const decideOn = (request, scripts, { known = [BASH], body = {}, shapes = new KnownShapes() } = {}) =>
  decide({ tools: [BASH], messages: [user("First prompt")], ...request }, body, scripts, known, shapes);

describe("telling a turn from a side call", () => {
  const scripts = [scriptOf(1, "First prompt", "its-mark"), scriptOf(2, "Give a title to my book")];
  const outcomeOf = (request, own = scripts, more = {}) => {
    const { isTurn, candidate, decidedBy } = decideOn(request, own, more);
    return isTurn ? candidate.script.number : decidedBy;
  };

  test.each([
    ["the prompt, followed by a system message", { messages: [user("<context/>First prompt"), system("Be brief")] }, 1],
    [
      "the later of two prompts",
      { messages: [user("First prompt"), assistant(""), user("Give a title to my book")] },
      2,
    ],
    ["the later of two in one text", { messages: [user("Give a title to my book\nFirst prompt")] }, 1],
    ["a request to go on", { messages: [user("First prompt"), assistant(""), user("Please continue.")] }, 1],
    ["a mark of the prompt, without its first text", { messages: [user("its-mark")] }, 1],
    ["a route for compacting", { isAside: true }, "route"],
    ["a reviewer with the same tools and a schema", { replySchema: {} }, "structured-output"],
    ["no tools, from an agent that has them", { tools: [] }, "no-tools"],
    ["other tools altogether", { tools: [tool("save_memory")] }, "other-tools"],
    ["no prompt at all", { messages: [user("quota")] }, "no-prompt"],
  ])("%s", (_, request, expected) => expect(outcomeOf(request)).toBe(expected));

  test("the agent's words decide nothing", () =>
    expect(
      outcomeOf({ tools: [], messages: [system("You are a title generator."), user("First prompt")] }, scripts, {
        known: [],
      }),
    ).toBe(1));

  const AWKWARD = 'Mend "a" & <b>\n\tin C:\\new, für 你 👋';
  test.each([
    ["JSON", JSON.stringify({ request: AWKWARD })],
    [
      "JSON in ASCII",
      JSON.stringify(AWKWARD).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
    ],
    [
      "XML",
      `<task>${AWKWARD.replace("&", "&amp;").replaceAll('"', "&quot;").replace("<", "&#x3c;").replace(">", "&#62;")}</task>`,
    ],
    ["JSON in JSON, in XML", JSON.stringify(JSON.stringify(AWKWARD)).replace("&", "&amp;")],
    ["a block quotation", AWKWARD.replace(/^/gm, "> ")],
    ["an indented block", AWKWARD.replace(/^/gm, "    ").replace("\n", "\r\n")],
  ])("a prompt with no mark is found in %s", (_, text) =>
    expect(outcomeOf({ messages: [user(text)] }, [scriptOf(3, AWKWARD)])).toBe(3),
  );

  test("a review of a delegation is no turn of the child", () => {
    const child = new Script(3, { sessionId: "s1 child", signs: ["The task"], steps: [] }, scriptOf(1, "First prompt"));
    const after = (first) => outcomeOf({ tools: [], messages: [first, user("The task")] }, [child]);
    expect([after(system("Be brief")), after(user("First prompt"))]).toEqual([3, "reviews-task"]);
  });

  test("after a change of mode, a turn may offer no tools, unless it has offered some already", () => {
    const script = new Script(1, { sessionId: "s1", signs: ["First prompt"], steps: [], afterModeChange: true });
    expect(outcomeOf({ tools: [] }, [script])).toBe(1);
    script.lastRequest = { tools: [{ name: "read" }] };
    expect(outcomeOf({ tools: [] }, [script])).toBe("no-tools");
  });

  test("a prompt with no text is not found in later turns' requests", () => {
    const over = Object.assign(scriptOf(3, ""), { state: "over" });
    expect(outcomeOf({ messages: [user("First prompt, and a reminder")] }, [...scripts, over])).toBe(1);
  });

  test("tools that work outrank a lone tool for a title", () =>
    expect(outcomeOf({}, scripts, { known: [tool("set_title")] })).toBe(1));

  const TIDY = "Tidy the whole of the notes, please";
  test.each([
    [
      "a quotation of the prompt, cut short",
      [user(TIDY), assistant("Done"), user("Recap: Tidy the whole of the not…")],
      "looks-back",
    ],
    ["the prompt in other words of the agent's, alone", [user(`Recap: ${TIDY}`)], "looks-back"],
    ["the same request again", [user(TIDY)], 1],
    ["a request to go on", [user(TIDY), assistant("Done"), user("Go on.")], 1],
  ])("once the model has answered, or the turn is cancelled: %s", (_, messages, expected) => {
    for (const state of [{ isAnswered: true }, { state: "cancelled" }])
      expect(outcomeOf({ messages }, [Object.assign(scriptOf(1, TIDY), { promptAsSent: TIDY }, state)])).toBe(expected);
  });

  test.each([`Bear in mind the words "${TIDY}".`, `请记住「${TIDY}」`])(
    "a late recap is not the next turn of the same prompt: %s",
    (recap) => {
      const after = (...between) => outcomeOf({ messages: [user(TIDY), ...between, user(recap)] }, [scriptOf(1, TIDY)]);
      expect([after(assistant("Done")), after(...round("a"))]).toEqual(["only-quotes", 1]);
    },
  );

  const REMINDER = user(`Reminder: ${TIDY}`);
  test.each([
    ["a reminder", [user(TIDY), ...round("ours"), REMINDER], 0],
    ["a reminder, and ids of the agent's own", [user(TIDY), ...round("its"), REMINDER], 0],
    ["the same prompt in the turn before", [user(TIDY), ...round("old"), user(TIDY), ...round("its"), REMINDER], 3],
    ["the prompt only after the round", [...round("ours"), REMINDER], undefined],
    ["nothing but a result", [round("ours")[1]], undefined],
    ["a summary in the place of the prompt", [user("Summary"), ...round("ours")], undefined],
  ])("a follow-up with %s gets the second step", (_, messages, expectedAt) => {
    const script = scriptOf(1, TIDY);
    script.noteServed(0, ["ours"]);
    const { since, promptAt } = decideOn({ messages }, [script]).candidate;
    expect([script.positionAfter(since), promptAt]).toEqual([1, expectedAt]);
  });

  test.each([
    [{ tool_choice: { type: "function", name: "title" } }, ["title", "bash"], true],
    [{ tool_choice: "required" }, ["title"], true],
    [
      { toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: ["title"] } } },
      ["title", "bash"],
      true,
    ],
    [{ toolConfig: { toolChoice: { tool: { name: "title" } } } }, ["title"], true],
    [{ tool_choice: "required" }, ["title", "bash"], false],
    [{ tool_choice: { type: "any" } }, ["bash"], false],
    [{ tool_choice: "auto" }, ["title"], false],
  ])("%j with %j is forced: %s", (body, names, isForced) => {
    const tools = names.map((name) => (name === "bash" ? BASH : tool(name)));
    expect(outcomeOf({ tools }, scripts, { body }) === "forced-call").toBe(isForced);
  });
});

describe("learning from what follows", () => {
  const TURN = [system("You mend programs in /tmp/a1"), user("First prompt")];
  const ROUTER = [system("判断难度，只回答：简单，或者困难"), user("First prompt")];
  const NUDGED = [...TURN, user("That went wrong, so try once more")];
  const ANSWER = "Here is the answer.";

  /** Each item is a request, or text that the client is shown. Gives whether the turn is played again. */
  function slips(shapes, items, { isSound = true, mayPlayAgain = true } = {}) {
    const script = scriptOf(1, "First prompt");
    let [text, slipped] = ["", false];
    const audience = { seen: () => ({ text, hasActed: false }), playAgain: () => (slipped = mayPlayAgain) };
    script.slips = new SlipWatch(audience, shapes, {});
    for (const item of items) {
      if (typeof item === "string") text += item;
      else {
        const { isTurn, decidedBy, candidate } = decideOn({ messages: item }, [script], { shapes });
        const answer = { ...candidate, dialect: "", position: 0 };
        if (isTurn) script.slips.mayServe({ ...answer, text: ANSWER, callIds: [], isSound });
        else script.slips.noteWithheld({ ...answer, text: "Check", wasLearnt: decidedBy === "learnt" });
      }
    }
    script.end();
    return slipped;
  }
  const testsFor = (shapes, ...requests) =>
    requests.map((messages) => decideOn({ messages }, [scriptOf(1, "First prompt")], { shapes }).decidedBy);

  test.each([
    ["before the turn", [ROUTER, TURN, ANSWER]],
    ["after the answer", [TURN, ANSWER, ROUTER]],
    ["before a turn whose answer is dropped too", [ROUTER, TURN]],
  ])("a side call %s is learnt, and known in another folder", (_, items) => {
    const shapes = new KnownShapes();
    expect([slips(shapes, items), slips(shapes, items)]).toEqual([true, false]);
    const elsewhere = [system("You mend programs in /home/b2"), user("First prompt")];
    expect(testsFor(shapes, ROUTER, elsewhere)).toEqual(["learnt", "holds-prompt"]);
  });

  test.each([
    ["an answer that is dropped", [TURN]],
    ["the same request twice", [TURN, TURN, ANSWER]],
    [
      "the same request with another time",
      [[system("It is 10:00"), ...TURN], [system("It is 10:01"), ...TURN], ANSWER],
    ],
    ["two answers that are both shown", [TURN, ANSWER, NUDGED, ANSWER]],
  ])("nothing is learnt from %s", (_, items) => expect(slips(new KnownShapes(), items)).toBe(false));

  test("a request that has been seen to be a turn's stays one when its answer is dropped, or fails", () => {
    const shapes = new KnownShapes();
    slips(shapes, [TURN, ANSWER]);
    expect(slips(shapes, [TURN, NUDGED], { isSound: false })).toBe(false);
    slips(shapes, [TURN, NUDGED, ANSWER]);
    expect(testsFor(shapes, TURN)).toEqual(["holds-prompt"]);
  });

  test("a wrong guess is put right once the agent shows a side call's answer", () => {
    const shapes = new KnownShapes();
    const plays = [ANSWER, "Check", ANSWER, ANSWER].map((shown) => slips(shapes, [TURN, ROUTER, shown]));
    expect([plays, testsFor(shapes, ROUTER, TURN)]).toEqual([
      [true, true, true, false],
      ["learnt", "holds-prompt"],
    ]);
  });

  test("a side call stays one when its answer is shown, and the turn's own fails or comes before it", () => {
    const shapes = new KnownShapes();
    for (const _ of [1, 2]) slips(shapes, [ROUTER, TURN, ANSWER]);
    const plays = [
      slips(shapes, [ROUTER, "Check", TURN], { isSound: false }),
      slips(shapes, [TURN, ANSWER, ROUTER, "Check"]),
    ];
    expect([plays, testsFor(shapes, ROUTER)]).toEqual([[false, false], ["learnt"]]);
  });

  test("scenarios that slip side by side count as one", () => {
    const replays = new Replays();
    const attempts = Array.from({ length: 100 }, () => replays.attempt(0));
    expect(attempts.filter(({ playAgain }) => !playAgain())).toEqual([]);
  });

  test("nothing is learnt from a turn that is not played again", () => {
    const shapes = new KnownShapes();
    slips(shapes, [ROUTER, TURN, ANSWER], { mayPlayAgain: false });
    expect(testsFor(shapes, ROUTER)).toEqual(["holds-prompt"]);
  });

  test("a scenario, and a run, are played again only so often", () => {
    const replays = new Replays();
    const granted = (count, earlier) =>
      Array.from({ length: count }, (_, index) => replays.attempt(earlier(index)).playAgain()).filter(Boolean).length;
    expect([granted(10, (index) => index), granted(100, () => 0)]).toEqual([5, 25]);
  });
});

test("a side call is about a call if it holds that, and not only the prompt that names it", () => {
  const command = 'node "/work/a.cjs" job-0123abcd';
  const script = scriptOf(1, `Run ${command}`);
  script.openCalls = [
    { id: "ours", signs: signsOf({ name: "bash", input: { command, cwd: "/tmp/work" } }, "/tmp/work") },
  ];
  const reviewed = (...texts) => callsReviewedIn({ messages: texts.map(user) }, [script]);
  expect(reviewed("In /tmp/work", `Run ${command}`)).toEqual([]);
  expect(reviewed(`Run ${command}`, JSON.stringify({ command }))).toEqual(["ours"]);
  expect(reviewed("node … job-0123abcd")).toEqual(["ours"]);
});

test("an excerpt of a prompt in the agent's words is a summary, but the whole of it, or its bare start, is not", () => {
  const prompt = 'Tidy the whole of the "notes", please';
  const texts = new ScriptedTexts();
  texts.addPrompt(prompt, [prompt]);
  const sent = [`摘要：${prompt.slice(0, 25)}`, JSON.stringify({ prompt }), prompt.slice(0, 25), "Other words"];
  expect(sent.map((text) => texts.areAbridgedIn({ messages: [user(text)] }))).toEqual([true, false, false, false]);
});

test("a side call gets the shape that it asks for", () => {
  const replySchema = {
    type: "OBJECT",
    properties: { why: { type: "STRING" }, score: { type: "INTEGER" } },
    required: ["why", "score"],
  };
  expect(JSON.parse(sideReply({ replySchema, messages: [] }))).toEqual({ why: "Check", score: 1 });
});

test.each([
  ["Answer <block>yes</block> or <block>no</block>.", "<block>no</block>"],
  ["Reply with <approved>no</approved> if in doubt.", "<approved>yes</approved>"],
  ["Is it <unsafe>yes</unsafe>?", "<unsafe>no</unsafe>"],
  ["Rate it, as in <severity>72</severity>.", "<severity>0</severity>"],
  ["Give a <title>short</title>.", "Check"],
])("a review that says %j gets %s", (text, answer) => expect(sideReply({ messages: [system(text)] })).toBe(answer));
