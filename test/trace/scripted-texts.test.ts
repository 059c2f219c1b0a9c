import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { quoteOfResult } from "../../src/model/tool-result.js";
import { PROMPT, SHELL, serve } from "../model/served-model.js";
import { packedIn } from "../support/browser.js";
import { cli, folderWith } from "../support/cli.js";
import * as t from "../support/traces.js";

const tools = [{ type: "function", function: { name: "bash", description: "PRIVATE tool", parameters: SHELL } }];
const calling = (id, command) => ({
  role: "assistant",
  tool_calls: [{ id, type: "function", function: { name: "bash", arguments: JSON.stringify({ command }, null, 1) } }],
});

test("a trace quotes what we scripted, and has only the shape of the agent's own words, in any role", async () => {
  const { url, events } = await serve([{ say: "Let me look.", shell: "echo ours" }, { say: "Done." }]);
  const ask = async (messages, more = { tools }) => {
    const body = JSON.stringify({ model: "m", messages, ...more });
    return (await (await fetch(`${url}/v1/chat/completions`, { method: "POST", body })).json()).choices[0].message;
  };
  const opening = [
    { role: "system", content: "PRIVATE system prompt" },
    { role: "user", content: "PRIVATE example" },
    calling("example", "PRIVATE command"),
    { role: "tool", tool_call_id: "example", content: "PRIVATE result" },
    { role: "user", content: `<PRIVATE>\n${PROMPT}\n</PRIVATE>` },
  ];
  const [{ id }] = (await ask(opening)).tool_calls;
  await ask([
    ...opening,
    { ...calling(id, "echo ours"), content: "Let me" },
    { role: "tool", tool_call_id: id, content: "ours\n\nPRIVATE advice" },
    { role: "user", content: "PRIVATE reminder" },
  ]);
  await ask([{ role: "user", content: `PRIVATE: write a title for this. ${PROMPT}` }], {});

  expect(JSON.stringify(events)).not.toContain("PRIVATE");
  const [first, second] = events.flatMap(({ outline }) => (outline ? [outline.messages] : []));
  expect(first[0].parts).toEqual([
    { kind: "text", length: "PRIVATE system prompt".length, digest: expect.any(String), sentences: 1 },
  ]);
  const quoted = [...first, ...second].flatMap(({ parts = [] }) =>
    parts.flatMap(({ head, tail }) => head ?? tail ?? []),
  );
  expect(quoted).toEqual([`…${PROMPT}…`, "Let me", expect.stringContaining("echo ours"), "ours\n…"]);
});

const MARK = "acp-check-canary-0123abcd";

test.each([
  ["Written.\nPRIVATE advice", "Written.\n…"],
  ["Written. <system-reminder>\nError: PRIVATE</system-reminder>", "Written.\n…"],
  [`PRIVATE advice\n<output>\n${MARK}\n</output>\nIf it fails, PRIVATE`, `…\n${MARK}\n…`],
  ["Traceback:\n  in PRIVATE\nNameError: x\nExit code 1", "Traceback:\n…\nNameError: x\nExit code 1"],
])("of the result %j only the tool's own lines are quoted", (text, quote) =>
  expect(quoteOfResult(text, 200)).toBe(quote),
);

test("a trace that holds the start of a system prompt opens, and its page leaves that out", async () => {
  const said = (role, head) => ({ role, parts: [{ kind: "text", length: head.length, head }] });
  const outline = { model: "m", tools: [], messages: [said("system", "PRIVATE"), said("user", "Our prompt")] };
  const request = { event: "model-request", request: 1, dialect: "openai-chat", serves: "text", outline };
  const cwd = folderWith({ trace: `${t.ndjson(t.PLAIN)}\n${JSON.stringify({ t: 99, ...request })}\n` });
  expect((await cli(["lint", "trace", "--html", "page"], { cwd })).exitCode).toBe(0);
  const page = packedIn(readFileSync(join(cwd, "page"), "utf8"));
  expect([page.includes("Our prompt"), page.includes("PRIVATE")]).toEqual([true, false]);
});
