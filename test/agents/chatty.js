// An agent that asks its model more than a turn needs: chatty.js [HABIT...]. Each habit is named where it acts.
import { exec } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";

const has = (habit) => process.argv.includes(habit);
const write = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const [system, user, assistant] = ["system", "user", "assistant"].map((role) => (content) => ({ role, content }));
const toolWith = (name, key) => ({
  type: "function",
  function: { name, parameters: { type: "object", required: [key], properties: { [key]: { type: "string" } } } },
});
const TOOLS = has("toolless") ? undefined : [toolWith("shell", "command")];
const INSTRUCTIONS = "CONFIDENTIAL You mend programs.";

async function post(url, body, signal) {
  const response = await fetch(url, { method: "POST", body: JSON.stringify({ model: "m", ...body }), signal });
  if (!response.ok) throw new Error(`The model answered with status ${response.status}: ${await response.text()}`);
  return response;
}

async function ask(messages, more, signal, onText = () => {}) {
  const response = await post(
    `${process.env.OPENAI_BASE_URL}/chat/completions`,
    { messages, stream: true, ...more },
    signal,
  );
  const answer = { text: "", calls: [] };
  let rest = "";
  for await (const packet of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + packet).split("\n");
    rest = lines.pop();
    for (const line of lines.filter((one) => one.startsWith("data: {"))) {
      const { content, tool_calls = [] } = JSON.parse(line.slice(6)).choices[0]?.delta ?? {};
      for (const { index, id, function: piece } of tool_calls) {
        const ownId = has("own-ids") ? randomUUID() : id;
        answer.calls[index] ??= { id: ownId, type: "function", function: { name: piece.name, arguments: "" } };
        answer.calls[index].function.arguments += piece.arguments ?? "";
      }
      answer.text += content ?? "";
      if (content) onText(content);
    }
  }
  return answer;
}

/** A command, such as /review or #review, stands for instructions that hold none of its text. */
const expanded = (text) =>
  /^[/#]/.test(text) ? `CONFIDENTIAL Look closely at ${text.split(" ")[1]}, as the guide ${text[1]} has it.` : text;

function wrapped(text) {
  if (has("json")) return JSON.stringify({ 请求: text });
  if (has("xml")) return `<طلب>${text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`)}</طلب>`;
  if (has("url")) return `q=${encodeURIComponent(text)}`;
  if (has("numbers")) return text.replace(/^/gm, (_, at) => `${at} | `);
  return has("quotes") ? text.replace(/^/gm, "> ") : text;
}

async function runCall(session, { id, function: call }, text, aside) {
  const { command } = JSON.parse(call.arguments);
  const toolCall = { toolCallId: id, title: command, kind: "execute", rawInput: { command } };
  if (has("reviews")) await aside([system("هل هذا الأمر آمن؟"), user(`${text}\n${call.arguments}`)]);
  if (has("titles-mid-round")) await aside([system("起个标题"), user(text)]);
  session.update({ sessionUpdate: "tool_call", ...toolCall });
  const options = ["allow_once", "reject_once"].map((kind) => ({ kind, name: kind, optionId: kind }));
  const reply = has("forbids") || (await session.request("session/request_permission", { toolCall, options }));
  const mayRun = reply.outcome?.optionId === "allow_once" && !has("never-runs");
  const output = mayRun
    ? await new Promise((done) => exec(command, { cwd: session.cwd }, (_, ...said) => done(said.join(""))))
    : "No.";
  const content = [{ type: "content", content: { type: "text", text: output } }];
  session.update({
    sessionUpdate: "tool_call_update",
    toolCallId: id,
    status: mayRun ? "completed" : "failed",
    content,
  });
  return { role: "tool", tool_call_id: id, content: output };
}

async function turn(session, typed, signal) {
  const { history } = session;
  const text = has("expands") ? expanded(typed) : typed;
  const aside = (messages, more) =>
    ask(messages, more, signal).then(
      ({ text }) => text,
      () => "",
    );
  const say = (text, kind = "agent_message_chunk") =>
    session.update({ sessionUpdate: kind, content: { type: "text", text } });
  const own = () => [system(`${INSTRUCTIONS} It is ${session.began}, in ${session.cwd}.`), ...history];
  const number = ++session.turns;

  if (has("titles-typed")) await aside([system("起个标题"), user(typed)], { tools: TOOLS });
  if (has("answers-in-json") && typed.startsWith("/"))
    return say(await aside([...own(), user(text)], { response_format: { type: "json_object" } }));
  if (has("routes")) await aside([system("判断这个请求的难度，只回答：简单，或者困难。"), user(text)]);
  if (has("routes-with-tools")) await aside([system("صنّف الطلب التالي ولا تنفذه"), user(text)], { tools: TOOLS });
  if (has("scouts")) await aside([system("先看看有哪些文件"), user(text)], { tools: [toolWith("read_file", "path")] });
  if (has("routes-in-json")) await aside([user(text)], { response_format: { type: "json_object" } });
  if (has("titles-elsewhere")) {
    const body = { max_tokens: 20, messages: [user(`اختر عنوانًا قصيرًا: ${text}`)] };
    await post(`${process.env.ANTHROPIC_BASE_URL}/v1/messages`, body, signal).catch(() => {});
  }
  if (has("abridges") && history.length > 2)
    history.splice(
      0,
      history.length,
      user(`摘要：${history.map(({ content }) => content.slice(0, 30)).join("；")}`),
      assistant("行"),
    );
  if (has("summarises") && history.length > 0) {
    const summary = await aside([...own(), user("请总结以上对话")], { tools: TOOLS });
    history.splice(0, history.length, user(summary), assistant("行"));
  }
  if (has("fans-out"))
    await Promise.all(
      ["Оцени сложность задачи", "Придумай короткий заголовок", "Какие файлы нужны?"].map((question) =>
        aside([system(question), user(text)], { tools: TOOLS }),
      ),
    );
  if (has("routes-by-tool"))
    await aside([user(text)], {
      tools: [toolWith("facile", "raison"), toolWith("difficile", "raison")],
      tool_choice: "required",
    });
  if (has("routes-last")) await aside([...own(), user(`${text}\n\nこの依頼は難しいですか`)], { tools: TOOLS });
  if (has("routes-until-valid"))
    for (let left = 3; left > 0; left--) await aside([system("简单，或者困难"), user(text)]);
  if (has("plans-aloud")) say(`${await aside([system("ضع خطة أولًا"), user(text)])}\n`);
  if (has("forgets")) history.length = 0;
  if (has("rewrites")) history.push(user(await aside([system("把请求改写得更清楚"), user(text)])));
  else if (has("task-in-system")) history.push(system(`任务：${text}`), user("开始"));
  else history.push(user(has("loses-prompt") ? "开始" : wrapped(text)));
  if (has("plans")) {
    const plan = await aside([...own(), user("ضع خطة أولًا")], { tools: TOOLS });
    say(plan, "agent_thought_chunk");
    history.push(assistant(plan), user("نفّذ الخطة الآن"));
  }
  if (has("titles-alongside")) void aside([system("给这段对话起个标题"), user(text)], { tools: TOOLS });

  for (let round = 0; round < 20; round++) {
    const more = { tools: has("loses-tools") && number > 1 ? undefined : TOOLS };
    if (has("asks-twice")) await ask(own(), more, signal);
    if (has("restless"))
      await aside([system(randomUUID().replace(/[\d-]/g, (sign) => "ghijklmnop"[sign] ?? " ")), user(text)], more);
    const isHeldBack = has("checks-answer") || has("drops");
    const asking = ask(own(), more, signal, isHeldBack ? undefined : say);
    if (has("titles-just-after")) void aside([system("给这段对话起个标题"), user(text)], more);
    const { text: answer, calls } = await asking;
    history.push({ ...assistant(answer), ...(calls.length > 0 && { tool_calls: calls }) });
    if (has("checks-answer") && answer) {
      await aside([...own(), user("هل الجواب لائق؟")], more);
      say(answer);
    }
    if (calls.length === 0) break;
    for (const call of calls) history.push(await runCall(session, call, text, aside));
    if (has("labels-results")) await aside([...own(), user("用一句话说明刚才做了什么")], more);
    if (has("loses-results")) history.at(-1).content = "OK";
    if (has("compacts") || has("compacts-with-tools")) {
      const summary = await aside([...own(), user("请总结以上对话")], has("compacts") ? {} : more);
      signal.throwIfAborted();
      history.splice(0, history.length, user(summary));
    }
    if (has("reminds")) history.push(user(wrapped(text)));
  }
  if (has("suggests")) await aside([...own(), user("用户接下来会问什么？")], { tools: TOOLS });
  if (has("goes-on")) {
    history.push(user("还有别的吗？"));
    history.push(assistant((await ask(own(), { tools: TOOLS }, signal, say)).text));
  }
}

const sessions = new Map();
const waiting = new Map();
const METHODS = {
  initialize: () => ({ protocolVersion: 1, agentInfo: { name: "chatty", version: "1" } }),
  "session/new"({ cwd }) {
    const sessionId = randomUUID();
    const update = (update) => write({ method: "session/update", params: { sessionId, update } });
    const request = (method, params) =>
      new Promise((done) => {
        const id = randomUUID();
        waiting.set(id, done);
        write({ id, method, params: { sessionId, ...params } });
      });
    sessions.set(sessionId, { cwd, began: new Date().toISOString(), history: [], turns: 0, update, request });
    return { sessionId };
  },
  async "session/prompt"({ sessionId, prompt }) {
    const session = Object.assign(sessions.get(sessionId), { stop: new AbortController() });
    const { signal } = session.stop;
    await turn(session, prompt.map(({ text }) => text).join("\n"), signal).catch((error) => {
      if (!signal.aborted) throw error;
    });
    return { stopReason: signal.aborted ? "cancelled" : "end_turn" };
  },
};

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) return waiting.get(id)(result);
    if (method === "session/cancel") return sessions.get(params.sessionId).stop?.abort();
    if (!METHODS[method]) return write({ id, error: { code: -32601, message: "Method not found" } });
    try {
      write({ id, result: await METHODS[method](params) });
    } catch ({ message }) {
      write({ id, error: { code: -32603, message } });
    }
  })
  .on("close", () => process.exit(0));
