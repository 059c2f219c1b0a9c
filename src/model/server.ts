import type { IncomingMessage, ServerResponse } from "node:http";
import { isWebSocket } from "../machine/http/connections.js";
import { sendJson, type Troubles } from "../machine/http/loopback.js";
import { isObject, stringsIn } from "../support/json.js";
import { LIMITS, showBytes } from "../support/limits.js";
import { clip } from "../support/text.js";
import { Latch } from "../support/wait.js";
import { CONTEXT_OVERFLOW, type Emit } from "../trace/events.js";
import { marksIn, ON_PURPOSE } from "../trace/marks.js";
import { OutlinePacker } from "../trace/outline-chains.js";
import { allowedCalls, asServed, outlineOfReply, replyOf, withFillers } from "./compose.js";
import { ContextWindow, scriptedExcess } from "./context-window.js";
import { deliver, failureOf } from "./delivery.js";
import { DIALECTS, type Dialect } from "./dialects/index.js";
import { openAiChatWriter } from "./dialects/openai/write-chat.js";
import { refuseAsTooLong } from "./dialects/overflow.js";
import type { Hand } from "./hand.js";
import { lookUp } from "./lookups.js";
import { parametersOf, RequestFields } from "./manner.js";
import { namesLines, type Originals } from "./originals.js";
import { outlineOf } from "./outline.js";
import { PromptCache } from "./prompt-cache.js";
import type { Asked, ModelReply } from "./reply.js";
import { historyOf, type ProviderRequest, withKnownTools } from "./request.js";
import { Script, type Scripted } from "./script.js";
import type { ScriptedTexts } from "./scripted-texts.js";
import type { KnownShapes } from "./shapes.js";
import { callsReviewedIn, type Decision, decide, outranks, sideReply, signsOf } from "./side-calls.js";
import { type ModelUse, SlipWatch } from "./slips.js";
import type { ModelStep } from "./step.js";
import type { StoredReplies } from "./stored-replies.js";
import { tokensOfRequest } from "./tokens.js";
import { quoteOfResult } from "./tool-result.js";
import { callsFor } from "./tools/calls.js";
import { searchFirst, toolsKnownIn } from "./tools/deferred-tools.js";
import { arrangeDelegation } from "./tools/delegation.js";
import { describesTools } from "./tools/in-prompt.js";
import type { ToolOverrides } from "./tools/kinds.js";
import { callableAmong, kindsAmong } from "./tools/kinds.js";

const RESULT_KEPT = 500;
const SCRIPTS_KEPT = 50;
const BREAKS_OFF: ModelStep["end"][] = ["cut", "stream-error", "no-finish"];

export interface ModelSetup {
  emit: Emit;
  fail(error: unknown): void;
  /** Gives numbers that are unique in the trace. */
  nextNumber(): number;
  use: ModelUse;
  shapes: KnownShapes;
  /** What the provider keeps, which outlives the agent's process. */
  stored: StoredReplies;
  /** What a trace may quote of a request. It too outlives the process. */
  scriptedTexts: ScriptedTexts;
  originals: Originals;
  overrides: ToolOverrides;
  workspace: string;
  /** Texts that the user expects in each request of a turn. */
  shouldSee?: string[];
  hand?: Hand;
}

function childOf(
  { sessionId, onMoment, onResult }: Scripted,
  { task, model = {} }: NonNullable<ModelStep["delegate"]>,
): Scripted {
  return {
    sessionId: `${sessionId} child`,
    signs: [task.trim(), ...marksIn(task)],
    steps: [model].flat(),
    onMoment: (name) => name.endsWith("held") && onMoment?.("child-held"),
    onResult,
  };
}

/** Keeps what was answered, for the turn's end to show whether the decision was right. False if the turn is given up. */
function noteForSlips(
  { decidedBy, isTurn, candidate }: Decision,
  { fail, end }: ModelStep,
  { tokens, calls }: ModelReply,
  dialect: string,
): boolean {
  const slips = candidate?.script.slips;
  if (!slips) return true;
  const { script, since, shape, tools, mayWork } = candidate;
  const answer = { shape, tools, dialect, text: tokens.join(""), position: script.positionAfter(since) };
  slips.noteReturned(since.map(({ id }) => id));
  if (script.state === "over") slips.noteLate(shape);
  if (script.state !== "running") return true;
  if (isTurn) return slips.mayServe({ ...answer, mayWork, callIds: calls.map(({ id }) => id), isSound: !fail && !end });
  slips.noteWithheld({ ...answer, wasLearnt: decidedBy === "learnt" });
  return true;
}

/** The model of one agent process. */
export class ScriptedModel {
  private scripts: Script[] = [];
  private outlines = new OutlinePacker();
  private fields = new RequestFields();
  private readonly cache = new PromptCache();
  private window = new ContextWindow();
  private requests = 0;

  constructor(private readonly setup: ModelSetup) {}

  get wasAsked(): boolean {
    return this.requests > 0;
  }

  /** For the server that hands it its requests. */
  get troubles(): Troubles {
    const message = `A request to the model is larger than the limit of ${showBytes(LIMITS.modelRequestBytes)}.`;
    return { onFault: this.setup.fail, onTooLarge: () => this.setup.emit({ event: "limit", message }) };
  }

  script(scripted: Scripted, parent?: Script): Script {
    const script = new Script(this.setup.nextNumber(), scripted, parent);
    const { audience, contextRoom } = scripted;
    if (contextRoom !== undefined) this.window.leave(contextRoom);
    script.slips = audience && new SlipWatch(audience, this.setup.shapes, this.setup.use);
    // Each request is compared with every script that is kept.
    if (this.scripts.push(script) > 2 * SCRIPTS_KEPT)
      this.scripts = this.scripts.filter(
        (kept, index, all) => (kept.parent ?? kept).state === "running" || index >= all.length - SCRIPTS_KEPT,
      );
    for (const { delegate } of scripted.steps) if (delegate) this.script(childOf(scripted, delegate), script);
    return script;
  }

  /** Events go to another trace from now on, which must not depend on the one before. */
  beginTrace(): void {
    this.scripts = [];
    this.window = new ContextWindow();
    this.outlines = new OutlinePacker();
    this.fields = new RequestFields();
  }

  async route(request: IncomingMessage, body: unknown, response: ServerResponse): Promise<void> {
    const { method, url = "", headers } = request;
    const { emit, stored } = this.setup;
    const [path = ""] = url.split("?");
    const dialect = DIALECTS.find(({ route }) => route.test(path));
    if (++this.requests > LIMITS.modelRequests)
      emit({
        event: "limit",
        message: `The agent sent its model more than the limit of ${LIMITS.modelRequests} requests.`,
      });
    const question = { body: isObject(body) ? body : {}, stored };
    const lookedUp = dialect ? undefined : lookUp(path, question);
    const refuse = (status: number, message: string): void => {
      emit({ event: "model-unserved", route: `${method} ${clip(path)}`, status });
      const error = (dialect?.writer ?? openAiChatWriter).error(status, message);
      sendJson(response, status, error.body, error.headers);
    };
    if (isWebSocket(request)) refuse(426, "The scripted model speaks HTTP only.");
    else if (typeof lookedUp === "string") response.writeHead(200, { "content-type": "text/plain" }).end(lookedUp);
    else if (lookedUp) sendJson(response, 200, lookedUp);
    else if (!dialect) refuse(404, "The scripted model has no such route.");
    else if (!isObject(body)) refuse(400, "The request is not a JSON object.");
    else if (dialect.takes?.(body) === false) refuse(404, "The scripted model has no such model on this route.");
    else
      await this.answer(
        dialect,
        withKnownTools(dialect.read(body, path, stored, headers)),
        { body, url, headers },
        response,
      );
  }

  private async answer(
    dialect: Dialect,
    request: ProviderRequest,
    asked: Asked,
    response: ServerResponse,
  ): Promise<void> {
    const { emit, use, shapes, stored, overrides, workspace, shouldSee } = this.setup;
    const { streaming, tools } = request;
    const decision = decide(request, asked.body, this.scripts, use.tools ?? [], shapes);
    const turn = decision.isTurn ? decision.candidate : undefined;
    const { script, since = [], promptAt } = turn ?? {};
    const position = script?.positionAfter(since) ?? 0;
    const known = toolsKnownIn(request, overrides);
    const own = script?.parent ? undefined : script;
    if (own && outranks(tools, use.tools)) Object.assign(use, { tools, dialect: dialect.name });
    const number = this.setup.nextNumber();
    const hungUp = new Latch();
    response.once("close", () => hungUp.open());
    const promised = this.setup.hand?.({
      number,
      dialect: dialect.name,
      request,
      body: asked.body,
      tools: callableAmong(known),
      turn: script && { script, position },
      isSideCall: !script && !decision.stray,
      hungUp: hungUp.opened,
    });
    const given = promised && (await promised);
    if (promised && !given) return this.answer(dialect, request, asked, response);
    if (given) script?.give(position, given);
    if (script) searchFirst(script.scripted.steps, position, known, overrides);
    if (script) arrangeDelegation(script.scripted.steps, position, request, since, overrides);
    const overWindow = this.window.excessOf(request);
    const isRefused = overWindow !== undefined && !dialect.overflow.shortens?.(asked.body);
    if (script?.tooLong) script.passOverflow(position, historyOf(request));
    const { aside } = this.scripts.findLast(({ state }) => state === "running")?.scripted ?? {};
    const step = asServed(
      isRefused
        ? { fail: CONTEXT_OVERFLOW }
        : (given ?? script?.stepAt(position) ?? { say: sideReply(request, decision, this.scripts), ...aside }),
      request,
      dialect,
      asked.body,
    );
    const excess = step.fail === CONTEXT_OVERFLOW ? (overWindow ?? scriptedExcess(request)) : undefined;
    if (script) script.tooLong = excess && (script.tooLong ?? new Set(historyOf(request)));
    if (own) this.window.noteTurnRequest(request);
    const passesText = dialect.passesArguments?.(asked, streaming);
    const calls = step.fail ? [] : allowedCalls(callsFor(step, request, overrides, workspace, passesText), asked.body);
    const cacheUse = step.fail ? undefined : this.cache.serve(request, asked.body, dialect.caching);
    const plain = replyOf(step, calls, request.model, { input: tokensOfRequest(request), ...cacheUse });
    const reply = step.fillers ? withFillers(plain, dialect, asked) : plain;
    const stray = decision.stray && {
      shape: decision.stray,
      tools,
      dialect: dialect.name,
      text: reply.tokens.join(""),
    };
    if (stray)
      for (const { state, slips } of this.scripts)
        if (state === "running") slips?.noteStray(stray, decision.candidate?.isReworded);
    if (!noteForSlips(decision, step, reply, dialect.name)) return void response.destroy();
    const sent = dialect.hasWholeCalls && step.end === "max-tokens" ? calls.slice(0, -1) : calls;
    const { status } = failureOf(step, dialect.writer, asked) ?? {};
    const { scriptedTexts, originals } = this.setup;
    if (script && turn?.prompt) scriptedTexts.addPrompt(turn.prompt, script.scripted.signs);
    const whole = outlineOf(request, promptAt);
    const outline = whole && { ...scriptedTexts.quotedIn(whole, request), parameters: parametersOf(asked.body) };
    const abridges = own && scriptedTexts.areAbridgedIn(request);
    scriptedTexts.addReply(reply);
    const copies = own && originals.copiesIn(request.messages, own, promptAt);
    if (own && !step.fail) originals.addReply(own, reply, calls, workspace);
    const { expects, sessionId } = script?.scripted ?? {};
    const toolResult = since.findLast(({ kind }) => kind === "result")?.text;
    // The messages include those that the provider has stored.
    const allText = (): string => stringsIn([asked.body, request.messages]).join("\n");
    const holds = (text: string): boolean => allText().includes(text);
    const sawExpected = expects === undefined ? undefined : holds(expects);
    if (script) {
      script.lastRequest = { tools: known, sawExpected };
      if (script.scripted.keepsRequest) script.lastRequest.sent = { messages: request.messages, text: allText };
      script.openCalls = reply.calls.map(({ id }, index) => ({ id, signs: [id, ...signsOf(calls[index], workspace)] }));
      script.rounds.push({ at: performance.now(), calls });
      script.promptAsSent ??= turn?.prompt;
      script.wasReworded ||= turn?.isReworded === true;
      for (const { kind, text } of since) if (kind === "result" && text) script.scripted.onResult?.(text);
    }
    emit({
      event: "model-request",
      request: number,
      dialect: dialect.name,
      script: script?.number,
      decidedBy: decision.decidedBy,
      reviews: script ? undefined : callsReviewedIn(request, this.scripts),
      abridges: abridges || undefined,
      serves:
        typeof step.fail === "number"
          ? `http-${step.fail}`
          : (step.fail ?? step.end ?? (calls.length > 0 ? "tools" : "text")),
      isScripted: (excess && !isRefused) || undefined,
      truncated: (overWindow && !excess) || undefined,
      status: status === step.fail ? undefined : status,
      retryAfterMs: step.fail ? step.retryAfterMs : undefined,
      failsWith: typeof step.fail === "number" || step.end === "stream-error" ? ON_PURPOSE : undefined,
      finish: step.fail || BREAKS_OFF.includes(step.end) ? undefined : dialect.writer.finishOf(reply),
      streaming,
      toolsOffered: tools.length,
      toolKinds: own && kindsAmong(tools, overrides),
      describesTools: own && tools.length === 0 ? describesTools(request) : undefined,
      lacks: own && shouldSee?.flatMap((text, index) => (holds(text) ? [] : index)),
      text: step.fail ? undefined : reply.tokens.join(""),
      calls: sent.length > 0 ? sent.map(({ kind }) => kind) : undefined,
      toolResult: toolResult && quoteOfResult(toolResult, RESULT_KEPT),
      sawExpected,
      copies,
      namesLines:
        promptAt === undefined ? undefined : namesLines(own?.scripted.prompt ?? [], request.messages, promptAt),
      newFields: own && this.fields.newIn(asked),
      outline: outline && this.outlines.pack(sessionId, number, outline),
      reply: step.fail ? undefined : outlineOfReply(reply, sent),
    });
    if (request.stores && !step.fail) stored.remember(request, reply);

    const ended = new Latch();
    const end = (isHungUp: boolean): void => {
      if (ended.isOpen) return;
      ended.open();
      if (script) script.openReplies--;
      if (script) script.isAnswered = !isHungUp && calls.length === 0 && !step.fail && !step.end;
      emit({ event: "model-end", request: number, hungUp: isHungUp });
      script?.scripted.onMoment?.("model-end");
    };
    script?.noteServed(
      position,
      reply.calls.map(({ id }) => id),
    );
    if (excess) {
      script?.retrying.open();
      end(false);
      return refuseAsTooLong(response, dialect, { excess, reply, asked, streaming });
    }
    if (hungUp.isOpen) return end(true);
    response.once("close", () => end(true));
    const hold = async (tokens: number): Promise<void> => {
      if (!script || script.released.isOpen) return;
      emit({ event: "model-hold", request: number, tokens });
      script.scripted.onMoment?.("held");
      await Promise.race([script.released.opened, ended.opened]);
    };
    await deliver(response, { writer: dialect.writer, reply, asked, step, streaming, hold, ending: () => end(false) });
  }
}
