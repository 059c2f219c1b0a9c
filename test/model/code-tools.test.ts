// Tools that the model reaches through code, through a search, or through a tool that calls others.
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { functionsDeclaredIn } from "../../src/model/tools/declared-functions.js";
import { kindsAmong } from "../../src/model/tools/kinds.js";
import { AWKWARD_COMMANDS, PROMPT, serve } from "./served-model.js";
import { openai } from "./vendor-clients.js";

const declared = (member) => `\`\`\`ts\ndeclare const tools: { ${member}: Promise<unknown>; };\n\`\`\`\n`;
const RUN = `run_command(args: {
  // It's "quoted"; and has a brace }.
  cmd: string;
  sandbox?: "usual" | "require_escalated";
})`;
const PLAN = `update_plan(args: { plan: Array<{ step: string; status: "pending" | "completed" }> })`;
const EXEC = {
  type: "custom",
  name: "exec",
  description: [
    "Runs JavaScript. `text(value)` adds to the result. `ALL_TOOLS` lists the tools that are left out here.\n",
    ...[RUN, PLAN, "apply_patch(input: string)"].map(declared),
  ].join(""),
};
const tool = (name, properties, description = "") => ({
  type: "function",
  name,
  description,
  parameters: { type: "object", properties, required: Object.keys(properties) },
});
const STRING = { type: "string" };
const SEARCH = tool("search_tool", { query: STRING });

/** An agent's loop on OpenAI's client. `answer` gives the result of a call. */
async function converse(steps, tools, answer) {
  const { url, events } = await serve([...steps, { say: "Over." }]);
  const input = [{ role: "user", content: PROMPT }];
  for (;;) {
    const [item] = (await openai(url).responses.create({ model: "m", input, tools, store: false })).output;
    if (!item.call_id) return events.filter(({ reply }) => reply);
    input.push(item, { type: `${item.type}_output`, call_id: item.call_id, output: await answer(item) });
  }
}

/** Runs the model's code, with functions that only note their calls. */
function sandbox() {
  const calls = [];
  const tools = new Proxy({}, { get: (_, name) => async (argument) => calls.push([name, argument]) && "ok" });
  const ALL_TOOLS = ["mcp__notes__look_up", "other"].map((name) => ({
    name,
    description: declared(`${name}(args: { query: string })`),
  }));
  async function run({ input }) {
    let printed = "";
    await runInNewContext(`(async () => { ${input} })()`, { tools, ALL_TOOLS, text: (text) => (printed += text) });
    return printed;
  }
  return { calls, tools, run };
}

test("each kind of call goes through a tool that takes code, and the trace has the inner call", async () => {
  const { calls, run } = sandbox();
  const [command] = AWKWARD_COMMANDS;
  const steps = [{ shell: command }, { plan: ["First"] }, { write: { path: "a.txt", content: "b" } }];
  const requests = await converse(steps, [EXEC], run);
  expect(calls).toEqual([
    ["run_command", { cmd: command }],
    ["update_plan", { plan: [{ step: "First", status: "pending" }] }],
    ["apply_patch", expect.stringContaining("*** Add File: a.txt\n+b")],
  ]);
  expect(requests[0].reply.calls).toMatchObject([{ kind: "shell", name: "run_command" }]);
  expect(requests[0].outline.tools).toEqual([
    {
      name: "exec",
      digest: expect.stringMatching(/^[0-9a-f]+$/),
      length: JSON.stringify([EXEC.description, undefined]).length,
      isDescribed: true,
      form: { type: "custom", listsTools: true },
    },
  ]);
  expect(requests[1].toolResult).toBe("ok");
});

test("a function that the description leaves out is looked for in the catalogue first", async () => {
  const { calls, run } = sandbox();
  await converse([{ call: { name: "look-up", arguments: { query: "a" } } }], [EXEC], run);
  expect(calls).toEqual([["mcp__notes__look_up", { query: "a" }]]);
});

test("code may be an argument, be wanted as a function, and have named types", async () => {
  const description = `Write an async arrow function in JavaScript.
type BashInput = { command: string; timeout: number };
declare const api: {
  /** Runs a command. */
  bash: (input: BashInput) => Promise<string>;
}`;
  const { calls, tools: api } = sandbox();
  await converse([{ shell: "ls" }], [tool("execute", { code: STRING }, description)], (call) =>
    runInNewContext(JSON.parse(call.arguments).code, { api })(),
  );
  expect(calls).toEqual([["bash", { command: "ls", timeout: 60_000 }]]);
});

test("a tool that runs code is no shell itself", () => {
  const runner = tool("exec", { script: STRING }, `Runs JavaScript.\n${declared("read_file(args: { path: string })")}`);
  expect(kindsAmong([runner], {})).toEqual(["read"]);
});

test.each([
  ["object", { query: "a" }],
  ["string", '{"query":"a"}'],
])("a tool that a search has shown is called through one that takes its name and an %s", async (type, tool_input) => {
  const calls = [];
  const tools = [SEARCH, tool("use_tool", { tool_name: STRING, tool_input: { type } })];
  const requests = await converse([{ call: { name: "look-up", arguments: { query: "a" } } }], tools, (call) => {
    calls.push([call.name, JSON.parse(call.arguments)]);
    return "Found notes__look-up, which looks a word up.";
  });
  expect(calls).toEqual([
    ["search_tool", { query: "look-up" }],
    ["use_tool", { tool_name: "notes__look-up", tool_input }],
  ]);
  expect(requests[1].reply.calls).toMatchObject([{ name: "notes__look-up", input: '{"query":"a"}' }]);
});

test("a plan tool that is deferred is searched for, once", async () => {
  const tools = [SEARCH];
  const todos = tool("todo_write", { todos: { type: "array", items: STRING } });
  const requests = await converse([{ plan: ["One"] }, { plan: ["Two"] }], tools, () => {
    tools[1] = todos;
    return "ok";
  });
  expect(requests.map(({ calls }) => calls)).toEqual([["search"], ["plan"], ["plan"], undefined]);
});

test("a search that finds nothing is not repeated, and its echo is not taken for a tool", async () => {
  const tools = [SEARCH, tool("use_tool", { name: STRING, arguments: { type: "object" } })];
  const requests = await converse([{ call: { name: "look-up", ifOffered: true } }], tools, () => "No look-up here.");
  expect(requests.map(({ calls }) => calls)).toEqual([["search"], undefined]);
});

test("a subagent gets a name that is an identifier, and its task as a message from another agent", async () => {
  const task = "Look into one part of it";
  const { url } = await serve({ delegate: { task, model: { say: "Found." } } });
  const asked = { model: "m", tools: [tool("spawn_agent", { task_name: STRING, message: STRING })] };
  const { output } = await openai(url).responses.create({ ...asked, input: PROMPT });
  const { task_name, message } = JSON.parse(output[0].arguments);
  expect(task_name).toMatch(/^[a-z\d_]+$/);
  const given = { type: "agent_message", content: [{ type: "encrypted_content", encrypted_content: message }] };
  const input = [{ role: "user", content: PROMPT }, given];
  expect((await openai(url).responses.create({ ...asked, input })).output_text).toBe("Found.");
});

test("any text can be read for declarations, however deep", () => {
  const words = ["\ndeclare const t:", "\ntype A =", "A", "f", "readonly", "/*", '"', "=>", ..."{}[]()<>|&:;,?"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 60 }), (parts) => {
      for (const { owner } of functionsDeclaredIn(parts.join(" "))) expect(owner).toBe("t");
    }),
  );
  for (const opening of ["{ a:", "Array<", "(", "{ f(", "[", "A &", "(a: "])
    expect(functionsDeclaredIn(`declare const t: { f(a: ${opening.repeat(50_000)}`).length).toBeLessThan(2);
});
