import { describe, expect, test } from "vitest";
import { callsFor } from "../../src/stubs/model/calls.js";
import { Script } from "../../src/stubs/model/script.js";
import { sideReply, turnOf } from "../../src/stubs/model/side-calls.js";

const tool = (name, properties, required = Object.keys(properties)) => ({
  name,
  parameters: { type: "object", properties, required },
});
const STRING = { type: "string" };
const BASH = tool("bash", { command: STRING });
const message = (role, text) => ({ role, parts: [{ kind: "text", text }] });
const user = (text) => message("user", text);
const scriptOf = (number, ...signs) => new Script(number, { sessionId: "s1", signs, steps: [] });

describe("telling a turn from a side call", () => {
  const scripts = [scriptOf(1, "First prompt", "its-mark"), scriptOf(2, "Give a title to my book")];
  const scriptFor = (request, known = ["bash"]) =>
    turnOf({ tools: [BASH], messages: [user("First prompt")], ...request }, scripts, known)?.script.number;

  test.each([
    [
      "the prompt, followed by a system message",
      { messages: [user("<context/>First prompt"), message("system", "Be brief")] },
      1,
    ],
    [
      "the later of two prompts",
      { messages: [user("First prompt"), message("assistant", ""), user("Give a title to my book")] },
      2,
    ],
    ["a request to go on", { messages: [user("First prompt"), message("assistant", ""), user("Please continue.")] }, 1],
    ["a reviewer with the same tools and a schema", { replySchema: {} }, undefined],
    ["no tools, from an agent that has them", { tools: [] }, undefined],
    ["other tools altogether", { tools: [tool("save_memory", {})] }, undefined],
    [
      "a suggestion after the turn",
      { messages: [user("First prompt"), message("assistant", ""), user("[SUGGESTION MODE] What next?")] },
      undefined,
    ],
    ["a mark of the prompt, without its first text", { messages: [user("its-mark")] }, 1],
    ["no prompt at all", { messages: [user("quota")] }, undefined],
  ])("%s", (_, request, expected) => expect(scriptFor(request)).toBe(expected));

  test("an agent with no tools is told from its title call by wording, but not by the prompt's own", () => {
    expect(scriptFor({ tools: [], messages: [user("Give a title to my book")] }, [])).toBe(2);
    expect(
      scriptFor({ tools: [], messages: [message("system", "You are a title generator."), user("First prompt")] }, []),
    ).toBeUndefined();
  });

  test("after a change of mode, a turn may offer no tools, unless it has offered some already", () => {
    const script = new Script(1, { sessionId: "s1", signs: ["First prompt"], steps: [], afterModeChange: true });
    const isTurn = (...messages) => turnOf({ tools: [], messages }, [script], ["bash"]) !== undefined;
    expect(isTurn(user("First prompt"))).toBe(true);
    expect(isTurn(message("system", "You are a title generator."), user("First prompt"))).toBe(false);
    script.lastRequest = { tools: [{ name: "read" }] };
    expect(isTurn(user("First prompt"))).toBe(false);
  });

  test("a prompt with no text is not found in later turns' requests", () => {
    const over = Object.assign(scriptOf(3, ""), { state: "over" });
    const request = { tools: [BASH], messages: [user("First prompt, and a reminder")] };
    expect(turnOf(request, [...scripts, over], ["bash"]).script.number).toBe(1);
  });

  test("a side call gets the shape that it asks for", () => {
    const replySchema = {
      type: "OBJECT",
      properties: { why: { type: "STRING" }, score: { type: "INTEGER" } },
      required: ["why", "score"],
    };
    expect(JSON.parse(sideReply({ replySchema }))).toEqual({ why: "Check", score: 1 });
  });
});

describe("finding and filling in tools", () => {
  const called = (step, tools, overrides = {}) =>
    callsFor(step, tools, overrides, "/work").map(({ name, input }) => [name, input]);

  test("prefers the shell to its neighbours, and fills in what is required", () => {
    const tools = [
      tool("run_monitor", { command: STRING }),
      tool("kill_shell", { id: STRING }),
      tool("exec_command", { cmd: STRING, cwd: STRING, login: { type: "boolean" }, note: STRING }, [
        "cmd",
        "cwd",
        "login",
      ]),
    ];
    expect(called({ shell: "ls" }, tools)).toEqual([["exec_command", { cmd: "ls", cwd: "/work", login: false }]]);
  });

  test("gives a list to a shell that takes one", () => {
    expect(called({ shell: "ls" }, [tool("shell", { command: { type: "array" } })])).toEqual([
      ["shell", { command: ["sh", "-c", "ls"] }],
    ]);
  });

  test("tells the write tool from the plan tool", () => {
    const todos = { type: "array", items: tool("", { content: STRING, status: STRING }).parameters };
    const tools = [tool("todowrite", { todos }), tool("write", { filePath: STRING, content: STRING })];
    expect(called({ plan: ["Look"], write: { path: "/a", content: "b" } }, tools)).toEqual([
      ["todowrite", { todos: [{ content: "Look", status: "pending" }] }],
      ["write", { filePath: "/a", content: "b" }],
    ]);
  });

  test("moves a plan on in the tool's own words, behind a reference", () => {
    const entry = tool("", {
      id: STRING,
      title: STRING,
      status: { enum: ["not-started", "in-progress", "done"] },
    }).parameters;
    const planning = tool("manage_todo", { items: { type: "array", items: { $ref: "#/$defs/entry" } } });
    planning.parameters.$defs = { entry };
    const plan = [
      { text: "Look", status: "completed" },
      { text: "Tell", status: "in_progress" },
    ];
    expect(called({ plan }, [planning])).toEqual([
      [
        "manage_todo",
        {
          items: [
            { id: "1", title: "Look", status: "done" },
            { id: "2", title: "Tell", status: "in-progress" },
          ],
        },
      ],
    ]);
  });

  test("finds the read and edit tools", () => {
    const tools = [
      tool("replace", { file_path: STRING, old_string: STRING, new_string: STRING }),
      tool("read_file", { file_path: STRING }),
    ];
    expect(called({ read: "/a", edit: { path: "/a", oldText: "b", newText: "c" } }, tools)).toEqual([
      ["read_file", { file_path: "/a" }],
      ["replace", { file_path: "/a", old_string: "b", new_string: "c" }],
    ]);
  });

  test("calls a tool by its name, with or without a prefix, and one that is not offered unless told not to", () => {
    const call = [
      { name: "look-up", arguments: { a: 1 } },
      { name: "ls" },
      { name: "missing" },
      { name: "absent", ifOffered: true },
    ];
    expect(called({ call }, [tool("mcp__x__look_up", {}), tool("ls", { dir_path: STRING })])).toEqual([
      ["mcp__x__look_up", { a: 1 }],
      ["ls", { dir_path: "/work" }],
      ["missing", {}],
    ]);
  });

  test("the config overrides the guess and adds arguments", () => {
    const overrides = { shell: { name: "do_it", arguments: { ask: true } } };
    expect(called({ shell: "ls" }, [BASH, tool("do_it", { line: STRING })], overrides)).toEqual([
      ["do_it", { line: "ls", ask: true }],
    ]);
  });
});

describe("moving on by one step for each round of tools", () => {
  const afterTwoRounds = () => {
    const script = scriptOf(1, "Go");
    script.noteServed(0, ["a", "b"]);
    script.noteServed(1, ["c"]);
    return script;
  };
  const results = (...ids) => ids.map((id) => ({ kind: "result", id }));

  test.each([
    ["no round", [], 0],
    ["a batch of which one call was dropped", results("a"), 1],
    ["two rounds, of which the first was pruned", results("c"), 2],
    ["a call whose result was lost", [{ kind: "call", id: "a" }], 1],
    ["a batch with no ids", results(undefined, undefined), 1],
    ["two rounds with the agent's own ids", results("1", "2", "3"), 2],
  ])("%s", (_, parts, position) => expect(afterTwoRounds().positionAfter(parts)).toBe(position));
});
