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
const user = (text) => ({ role: "user", text });

describe("telling a turn from a side call", () => {
  const scripts = [new Script(1, "First prompt", []), new Script(2, "Give a title to my book", [])];
  const scriptFor = (request, known = ["bash"]) =>
    turnOf({ tools: [BASH], messages: [user("First prompt")], ...request }, scripts, known)?.script.number;

  test.each([
    [
      "the prompt, followed by a system message",
      { messages: [user("<context/>First prompt"), { role: "system", text: "Be brief" }] },
      1,
    ],
    [
      "the later of two prompts",
      { messages: [user("First prompt"), { role: "assistant", text: "" }, user("Give a title to my book")] },
      2,
    ],
    [
      "a request to go on",
      { messages: [user("First prompt"), { role: "assistant", text: "" }, user("Please continue.")] },
      1,
    ],
    ["a reviewer with the same tools and a schema", { replySchema: {} }, undefined],
    ["no tools, from an agent that has them", { tools: [] }, undefined],
    ["other tools altogether", { tools: [tool("save_memory", {})] }, undefined],
    [
      "a suggestion after the turn",
      { messages: [user("First prompt"), { role: "assistant", text: "" }, user("[SUGGESTION MODE] What next?")] },
      undefined,
    ],
    ["no prompt at all", { messages: [user("quota")] }, undefined],
  ])("%s", (_, request, expected) => expect(scriptFor(request)).toBe(expected));

  test("an agent with no tools is told from its title call by wording, but not by the prompt's own", () => {
    expect(scriptFor({ tools: [], messages: [user("Give a title to my book")] }, [])).toBe(2);
    expect(
      scriptFor(
        { tools: [], messages: [{ role: "system", text: "You are a title generator." }, user("First prompt")] },
        [],
      ),
    ).toBeUndefined();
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

  test("the config overrides the guess and adds arguments", () => {
    const overrides = { shell: { name: "do_it", arguments: { ask: true } } };
    expect(called({ shell: "ls" }, [BASH, tool("do_it", { line: STRING })], overrides)).toEqual([
      ["do_it", { line: "ls", ask: true }],
    ]);
  });
});
