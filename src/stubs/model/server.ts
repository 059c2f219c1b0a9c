import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isObject, stringsIn } from "../../support/json.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { Latch } from "../../support/wait.js";
import type { Emit } from "../../trace/events.js";
import { type LoopbackServer, sendJson, serveOnLoopback } from "../loopback.js";
import { deliver } from "./delivery.js";
import { type Dialect, type ModelReply, type ModelRequest, type OfferedTool, openAiError } from "./dialect.js";
import { anthropic } from "./dialects/anthropic.js";
import { gemini } from "./dialects/gemini.js";
import { openAiChat } from "./dialects/openai-chat.js";
import { openAiResponses } from "./dialects/openai-responses.js";
import { lookUp } from "./lookups.js";
import { type ModelStep, Script } from "./script.js";
import { sideReply, turnOf } from "./side-calls.js";
import { callsFor, type PlannedCall, type ToolOverrides } from "./tools.js";

const DIALECTS = [openAiChat, openAiResponses, anthropic, gemini];
const RESULT_KEPT = 500;
const WORDS_PER_TOKEN = /(?:\S+\s*){1,4}|\s+/g;

/** What is learnt of an agent's use of its model, for the whole run. */
export interface ModelUse {
  /** The tools of a turn's request. Unset until a turn has asked the model. */
  tools?: OfferedTool[];
}

export interface ModelSetup {
  emit: Emit;
  fail(error: unknown): void;
  /** Gives numbers that are unique in the trace. */
  nextNumber(): number;
  use: ModelUse;
  overrides: ToolOverrides;
  workspace: string;
}

/** The model of one agent process. */
export class ScriptedModel {
  private readonly scripts: Script[] = [];
  private requests = 0;
  private server: LoopbackServer | undefined;

  constructor(private readonly setup: ModelSetup) {}

  /** Returns the server's URL. */
  async listen(): Promise<string> {
    const message = `A request to the model is larger than the limit of ${showBytes(LIMITS.modelRequestBytes)}.`;
    this.server = await serveOnLoopback((request, body, response) => this.route(request, body, response), {
      onFault: this.setup.fail,
      onTooLarge: () => this.setup.emit({ event: "limit", message }),
    });
    return this.server.url;
  }

  script(prompt: string, steps: ModelStep[], expects?: string): Script {
    const script = new Script(this.setup.nextNumber(), prompt.trim(), steps, expects);
    this.scripts.push(script);
    return script;
  }

  close(): void {
    this.server?.close();
  }

  private async route({ url = "" }: IncomingMessage, body: unknown, response: ServerResponse): Promise<void> {
    const [path = ""] = url.split("?");
    const dialect = DIALECTS.find(({ route }) => route.test(path));
    const lookedUp = dialect ? undefined : lookUp(path);
    if (++this.requests > LIMITS.modelRequests) {
      this.setup.emit({
        event: "limit",
        message: `The agent sent its model more than the limit of ${LIMITS.modelRequests} requests.`,
      });
    }
    if (lookedUp) sendJson(response, 200, lookedUp);
    else if (!dialect) sendJson(response, 404, openAiError(404, "The scripted model has no such route."));
    else if (!isObject(body)) sendJson(response, 400, dialect.error(400, "The request is not a JSON object."));
    else await this.answer(dialect, dialect.read(body, path), body, response);
  }

  private async answer(
    dialect: Dialect,
    request: ModelRequest,
    body: unknown,
    response: ServerResponse,
  ): Promise<void> {
    const { emit, use, overrides, workspace } = this.setup;
    const turn = turnOf(request, this.scripts, use.tools?.map(({ name }) => name) ?? []);
    const script = turn?.script;
    const results = turn?.since.filter(({ role }) => role === "tool") ?? [];
    const step = script?.stepAfter(results.length) ?? { say: sideReply(request) };
    if (script && !use.tools?.length) use.tools = request.tools;
    const calls = callsFor(step, request.tools, overrides, workspace);
    const reply = replyOf(step, calls, request.model);
    const number = this.setup.nextNumber();
    emit({
      event: "model-request",
      request: number,
      dialect: dialect.name,
      script: script?.number,
      serves: step.fail ? `http-${step.fail}` : (step.end ?? (calls.length > 0 ? "tools" : "text")),
      streaming: request.streaming,
      toolsOffered: request.tools.length,
      text: step.fail ? undefined : reply.tokens.join(""),
      calls: calls.length > 0 ? calls.map(({ kind }) => kind) : undefined,
      toolResult: tailOf(results.at(-1)?.text),
      sawExpected: script?.expects === undefined ? undefined : stringsIn(body).join("\n").includes(script.expects),
    });

    const ended = new Latch();
    const end = (hungUp: boolean): void => {
      if (ended.isOpen) return;
      ended.open();
      if (script) script.openReplies--;
      emit({ event: "model-end", request: number, hungUp });
    };
    script?.noteRequest(step);
    response.once("close", () => end(true));
    const hold = async (tokens: number): Promise<void> => {
      if (!script || script.released.isOpen) return;
      emit({ event: "model-hold", request: number, tokens });
      script.held.open();
      await Promise.race([script.released.opened, ended.opened]);
    };
    await deliver(response, { dialect, reply, step, streaming: request.streaming, hold, ending: () => end(false) });
  }
}

/** The cut is marked, so that what is left of a secret there can be recognised. */
function tailOf(text: string | undefined): string | undefined {
  return text && text.length > RESULT_KEPT ? `…${text.slice(-RESULT_KEPT)}` : text;
}

function replyOf({ say, end }: ModelStep, calls: PlannedCall[], model: string): ModelReply {
  const newId = (): string => randomUUID().replaceAll("-", "");
  return {
    id: newId(),
    model,
    tokens: (say ?? (calls.length > 0 ? "" : "Done.")).match(WORDS_PER_TOKEN) ?? [],
    calls: calls.map(({ name, input }) => ({ id: `call_${newId()}`, name, input })),
    ending: end === undefined || end === "cut" ? "done" : end,
  };
}
