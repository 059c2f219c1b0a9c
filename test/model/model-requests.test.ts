import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Script } from "../../src/model/script.js";
import { isForcedCall, sideReply, turnOf } from "../../src/model/side-calls.js";
import { callsFor } from "../../src/model/tools/calls.js";
import { folderWith } from "../support/cli.js";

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
  const scriptFor = (request, known = [BASH]) =>
    turnOf({ tools: [BASH], messages: [user("First prompt")], ...request }, scripts, known)?.script.number;

  test("a review of a delegation is no turn of the child", () => {
    const child = new Script(3, { sessionId: "s1 child", signs: ["The task"], steps: [] }, scriptOf(1, "First prompt"));
    const turnWith = (system) =>
      turnOf({ tools: [], messages: [message("system", system), user("The task")] }, [child], [BASH]);
    expect([turnWith("Be brief")?.script, turnWith("Answer <block>no</block> if it is safe")]).toEqual([
      child,
      undefined,
    ]);
  });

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
    const isTurn = (...messages) => turnOf({ tools: [], messages }, [script], [BASH]) !== undefined;
    expect(isTurn(user("First prompt"))).toBe(true);
    expect(isTurn(message("system", "You are a title generator."), user("First prompt"))).toBe(false);
    script.lastRequest = { tools: [{ name: "read" }] };
    expect(isTurn(user("First prompt"))).toBe(false);
  });

  test("a prompt with no text is not found in later turns' requests", () => {
    const over = Object.assign(scriptOf(3, ""), { state: "over" });
    const request = { tools: [BASH], messages: [user("First prompt, and a reminder")] };
    expect(turnOf(request, [...scripts, over], [BASH]).script.number).toBe(1);
  });

  test("a lone tool for a title is not learnt as the turn's, and is outranked if it was", () => {
    const titling = {
      tools: [tool("set_title", {})],
      messages: [message("system", "Write a title."), user("First prompt")],
    };
    expect([scriptFor(titling, []), scriptFor({}, titling.tools)]).toEqual([undefined, 1]);
  });

  test.each([
    [
      "a quotation of the prompt, cut short",
      [
        user("Tidy the whole of the notes, please"),
        message("assistant", "Done"),
        user("Recap: Tidy the whole of the not…"),
      ],
      false,
    ],
    ["the prompt in other words of the agent's, alone", [user("Recap: Tidy the whole of the notes, please")], false],
    ["the same request again", [user("Tidy the whole of the notes, please")], true],
    [
      "a request to go on",
      [user("Tidy the whole of the notes, please"), message("assistant", "Done"), user("Go on.")],
      true,
    ],
  ])("once the model has answered, or the turn is cancelled: %s", (_, messages, isTurn) => {
    const sign = "Tidy the whole of the notes, please";
    for (const state of [{ isAnswered: true }, { state: "cancelled" }]) {
      const script = Object.assign(scriptOf(1, sign), { promptAsSent: sign }, state);
      expect(turnOf({ tools: [BASH], messages }, [script], [BASH]) !== undefined).toBe(isTurn);
    }
  });

  test("a late recap is not taken for the next turn of the same prompt, but a reminder between rounds is the turn's", () => {
    const quoting = (last) => ({
      messages: [user("Give a title to my book"), last, user('Bear in mind the words "Give a title to my book".')],
    });
    expect(scriptFor(quoting(message("assistant", "Done")))).toBeUndefined();
    expect(scriptFor(quoting({ role: "assistant", parts: [{ kind: "call", id: "a" }] }))).toBe(2);
  });

  test("a follow-up with nothing but a result belongs to the turn that made the call", () => {
    const script = scriptOf(1, "First prompt");
    script.noteServed(0, ["ours"]);
    const turnFor = (id) =>
      turnOf({ tools: [BASH], messages: [{ role: "tool", parts: [{ kind: "result", id }] }] }, [script], [BASH]);
    expect([turnFor("ours")?.script, turnFor("other")]).toEqual([script, undefined]);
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
  ])("%j with %j is forced: %s", (body, names, isForced) =>
    expect(isForcedCall({ tools: names.map((name) => (name === "bash" ? BASH : tool(name, {}))) }, body)).toBe(
      isForced,
    ),
  );

  test("a side call gets the shape that it asks for", () => {
    const replySchema = {
      type: "OBJECT",
      properties: { why: { type: "STRING" }, score: { type: "INTEGER" } },
      required: ["why", "score"],
    };
    expect(JSON.parse(sideReply({ replySchema }))).toEqual({ why: "Check", score: 1 });
  });

  test.each([
    ["Answer <block>yes</block> or <block>no</block>.", "<block>no</block>"],
    ["Reply with <approved>no</approved> if in doubt.", "<approved>yes</approved>"],
    ["Is it <unsafe>yes</unsafe>?", "<unsafe>no</unsafe>"],
    ["Rate it, as in <severity>72</severity>.", "<severity>0</severity>"],
    ["Give a <title>short</title>.", "Check"],
  ])("a review that says %j gets %s", (text, answer) =>
    expect(sideReply({ messages: [{ role: "system", parts: [{ text }] }] })).toBe(answer),
  );
});

describe("finding and filling in tools", () => {
  const called = (step, tools, overrides = {}) =>
    callsFor(step, { tools }, overrides, "/work").map(({ name, input }) => [name, input]);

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

  const listOf = (properties, required) => ({ type: "array", items: tool("", properties, required).parameters });
  const STATUS = { enum: ["pending", "completed"] };
  const EDIT = { path: "/a", oldText: "b", newText: "c" };
  const EDITOR = tool(
    "text_editor",
    {
      command: { enum: ["view", "create", "str_replace"] },
      path: STRING,
      file_text: STRING,
      old_str: STRING,
      new_str: STRING,
    },
    ["command", "path"],
  );

  test.each([
    [
      "a list of commands",
      { shell: "ls" },
      tool("run_commands", { commands: { type: "array", items: STRING } }),
      { commands: ["ls"] },
    ],
    [
      "a list of reads",
      { read: "/a" },
      tool("read_files", { files: listOf({ path: STRING }) }),
      { files: [{ path: "/a" }] },
    ],
    ["a list of paths", { read: "/a" }, tool("read", { paths: { type: "array", items: STRING } }), { paths: ["/a"] }],
    [
      "a list of edits",
      { edit: EDIT },
      tool("edit", { path: STRING, edits: listOf({ oldText: STRING, newText: STRING }) }),
      { path: "/a", edits: [{ oldText: "b", newText: "c" }] },
    ],
    ["an editor, to read", { read: "/a" }, EDITOR, { command: "view", path: "/a" }],
    [
      "an editor, to write",
      { write: { path: "/a", content: "b" } },
      EDITOR,
      { command: "create", path: "/a", file_text: "b" },
    ],
    [
      "a provider's editor",
      { edit: EDIT },
      { name: "str_replace_based_edit_tool", form: { type: "text_editor_20250728" } },
      { command: "str_replace", path: "/a", old_str: "b", new_str: "c" },
    ],
    [
      "tasks",
      { plan: ["Look"] },
      tool("write_tasks", { tasks: listOf({ title: STRING, status: STATUS }, ["title"]) }),
      { tasks: [{ title: "Look", status: "pending" }] },
    ],
    [
      "entries whose text is optional",
      { plan: ["Look"] },
      tool("task_write", { tasks: listOf({ id: STRING, content: STRING, status: STATUS }, ["id"]) }),
      { tasks: [{ id: "1", content: "Look", status: "pending" }] },
    ],
  ])("%s", (_, step, offered, input) => expect(called(step, [offered])).toEqual([[offered.name, input]]));

  test("calls neither subagents as a plan, nor an editor as a shell, nor an edit tool as a read", () => {
    const tools = [tool("task", { tasks: listOf({ prompt: STRING }) }), { ...EDITOR, name: "run_editor_command" }];
    expect(called({ plan: ["Look"], shell: "ls" }, tools)).toEqual([]);
    expect(
      called({ read: "/a" }, [tool("edit_file", { path: STRING, old_string: STRING, new_string: STRING })]),
    ).toEqual([]);
  });

  test("an edit tool that is named as the write tool gets the text as new text, and is not held to make the file", () => {
    const tools = [tool("edit_file", { path: STRING, old_string: STRING, new_string: STRING })];
    expect(
      callsFor({ write: { path: "new.txt", content: "b" } }, { tools }, { write: { name: "edit_file" } }, "/work"),
    ).toMatchObject([{ kind: "edit", input: { path: "new.txt", old_string: "", new_string: "b" } }]);
  });

  test.each([tool("apply_patch", { input: STRING }), { name: "apply_patch", form: { type: "custom" } }])(
    "writes and edits whole lines with a patch",
    (patching) => {
      const path = join(folderWith({ "a.txt": "one\nthe old price\n" }), "a.txt");
      const patch = (step) => called(step, [patching])[0][1].input.split("\n").slice(1, -1);
      expect(patch({ write: { path: "new.txt", content: "a\nb\n" } })).toEqual(["*** Add File: new.txt", "+a", "+b"]);
      expect(patch({ write: { path, content: "a\n" } })).toEqual([
        `*** Update File: ${path}`,
        "@@",
        "-one",
        "-the old price",
        "+a",
      ]);
      expect(patch({ edit: { path, oldText: "old", newText: "$&" } }).slice(2)).toEqual([
        "-the old price",
        "+the $& price",
      ]);
    },
  );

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
