import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Script } from "../../src/model/script.js";
import { callsFor } from "../../src/model/tools/calls.js";
import { folderWith } from "../support/cli.js";

const tool = (name, properties, required = Object.keys(properties)) => ({
  name,
  parameters: { type: "object", properties, required },
});
const STRING = { type: "string" };
const BASH = tool("bash", { command: STRING });
const scriptOf = (number, ...signs) => new Script(number, { sessionId: "s1", signs, steps: [] });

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
      "an editor that makes a file when it has no text to replace",
      { write: { path: "new.txt", content: "b" } },
      {
        ...tool("editor", { path: STRING, old_text: STRING, new_text: STRING }, ["path", "new_text"]),
        description: "Replaces text, or creates the file.",
      },
      { path: "new.txt", new_text: "b" },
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
