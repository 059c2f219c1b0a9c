// The scripted model for an agent that another client drives. Nobody tells it of a prompt, so it reads that from each request.
import { createHash } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Job, JobOptions } from "../../drive/job.js";
import { modelStepsOf } from "../../drive/steps/model-steps.js";
import { troubleWithCalls } from "../../drive/steps/named-calls.js";
import { DIALECTS } from "../../model/dialects/index.js";
import { Originals } from "../../model/originals.js";
import { isUsersText, type PlacedPart, type ProviderRequest, placedPartsOf, textsOf } from "../../model/request.js";
import { reviewAnswer } from "../../model/review-answer.js";
import type { Script } from "../../model/script.js";
import { ScriptedTexts } from "../../model/scripted-texts.js";
import { ScriptedModel } from "../../model/server.js";
import { KnownShapes } from "../../model/shapes.js";
import { StoredReplies } from "../../model/stored-replies.js";
import type { ToolOverrides } from "../../model/tools/kinds.js";
import { excerptOf } from "../../session/describe.js";
import { isObject } from "../../support/json.js";
import { clip, show } from "../../support/text.js";
import type { Observation } from "../../trace/events.js";
import { type Cue, cueIn } from "./cues.js";

export const OWN_ANSWER =
  "Hello from acp-check's scripted model. It has no script for this prompt, so this is all that it says.";
const TURNS_KEPT = 50;
const SIGN_LENGTH = 200;

export interface Serving {
  cues: Cue[];
  overrides: ToolOverrides;
  workspace: string;
  job(options: JobOptions): Job;
  say(line: string): void;
  fail(error: unknown): void;
}

interface Turn {
  model: ScriptedModel;
  script: Script;
  cue: Cue | undefined;
  /** Stands for the history up to its prompt. */
  key: string;
  /** How many of the user's texts followed the prompt in its first request. */
  trailing: number;
}

const holds = (parts: PlacedPart[], signs: Iterable<string>): boolean =>
  [...signs].some((sign) => parts.some(({ text }) => text?.includes(sign)));

/** Instructions are left out, since they may hold the time. */
const keyOf = (parts: PlacedPart[]): string =>
  parts
    .reduce((hash, { role, text = "" }) => (role === "system" ? hash : hash.update(text)), createHash("sha256"))
    .digest("hex");

export class ServedModel {
  /** Those of scenario files, the latest last. */
  private readonly turns: Turn[] = [];
  private readonly stored = new StoredReplies();
  private number = 0;
  private hasSeenTools = false;

  constructor(private readonly serving: Serving) {}

  async route(request: IncomingMessage, body: unknown, response: ServerResponse): Promise<void> {
    const [path = ""] = (request.url ?? "").split("?");
    const dialect = DIALECTS.find(({ route }) => route.test(path));
    if (dialect && isObject(body) && dialect.takes?.(body) !== false)
      return this.modelFor(dialect.read(body, path, this.stored, request.headers)).route(request, body, response);
    await this.newModel(() => {}).route(request, body, response);
    this.serving.say(`${request.method} ${clip(path)} gets HTTP ${response.statusCode}`);
  }

  private modelFor(request: ProviderRequest): ScriptedModel {
    const parts = placedPartsOf(request.messages);
    const full = this.turns.findLast(
      ({ script }) => script.tooLong && holds(parts, [...script.scripted.signs, ...script.standIns]),
    );
    if (full) return full.model;
    // Such as for a title, which quotes the prompt.
    const isAside = request.tools.length === 0 && this.hasSeenTools;
    this.hasSeenTools ||= request.tools.length > 0;
    const latest = parts.slice(parts.findLastIndex(({ role }) => role === "assistant") + 1);
    const turn = isAside ? undefined : (this.goingOn(parts, latest) ?? this.begun(parts, latest));
    if (turn) return turn.model;
    const sign = parts.findLast(isUsersText)?.text?.trim().slice(-SIGN_LENGTH) ?? "";
    const model = this.newModel((event) => this.tell(event, isAside ? "it offers no tools" : "no prompt matches"));
    const say = (isAside && reviewAnswer(textsOf(request))) || OWN_ANSWER;
    model.script({ sessionId: "", signs: [sign], steps: [{ say }] });
    return model;
  }

  /** The turn whose calls a request brings the results of, or whose subagent it is from. */
  private goingOn(parts: PlacedPart[], latest: PlacedPart[]): Turn | undefined {
    const waiting = this.turns.filter(({ script }) => script.awaitsResults);
    const parent = waiting.findLast(({ script }) =>
      script.children.some(({ scripted }) => holds(parts.filter(isUsersText), scripted.signs)),
    );
    const result = latest.findLast(({ kind }) => kind === "result");
    if (parent || !result) return parent;
    const turn =
      this.turns.findLast(({ script }) => script.hasMade(result.id)) ??
      waiting.findLast(({ script }) => holds(parts, script.scripted.signs));
    // After Stop, the results come with the next prompt.
    const cue = this.lastCueIn(latest)?.cue;
    return cue && cue !== turn?.cue ? undefined : turn;
  }

  private begun(parts: PlacedPart[], latest: PlacedPart[]): Turn | undefined {
    const { cue, part } = this.lastCueIn(latest) ?? {};
    if (!cue || !part) return undefined;
    const index = parts.indexOf(part);
    const [key, trailing] = [keyOf(parts.slice(0, index + 1)), parts.slice(index + 1).filter(isUsersText).length];
    const earlier = this.turns.findLast((turn) => turn.key === key);
    // That prompt was stopped or failed before any answer, and a newer one follows it.
    if (earlier && trailing > earlier.trailing) return undefined;
    if (earlier?.script.wasBrokenOff) return earlier;
    const model = this.newModel((event) => {
      this.tell(event, `${cue.file} has ${show(cue.prompt, 60)}`);
      const { unknown } = event.event === "model-request" ? troubleWithCalls(cue.step, script.lastRequest?.tools) : {};
      if (unknown && script.stepsServed === 0) this.serving.say(`  Note that ${unknown}.`);
    });
    const steps = modelStepsOf(cue.step, this.serving.job);
    const script = model.script({ sessionId: "", signs: [cue.prompt], steps });
    if (this.turns.push({ model, script, cue, key, trailing }) > TURNS_KEPT) this.turns.shift();
    return this.turns.at(-1);
  }

  private lastCueIn(parts: PlacedPart[]): { cue: Cue; part: PlacedPart } | undefined {
    for (const part of parts.filter(isUsersText).reverse()) {
      const cue = cueIn(part.text ?? "", this.serving.cues);
      if (cue) return { cue, part };
    }
    return undefined;
  }

  private tell(event: Observation, why: string): void {
    if (event.event === "model-end" && !event.hungUp) return;
    const { text } = excerptOf({ ...event, t: 0 }, 0, undefined);
    const isExplained = event.event === "model-request" && event.script !== undefined && this.serving.cues.length > 0;
    this.serving.say(isExplained ? `${text}  (${why})` : text);
  }

  /** Each turn has its own, so that nothing is learnt from one agent or mode and held against the next. */
  private newModel(tell: (event: Observation) => void): ScriptedModel {
    const { overrides, workspace, fail } = this.serving;
    return new ScriptedModel({
      emit: (event) => event.event !== undefined && tell(event),
      fail,
      nextNumber: () => ++this.number,
      use: {},
      shapes: new KnownShapes(),
      stored: this.stored,
      scriptedTexts: new ScriptedTexts(),
      originals: new Originals(),
      overrides,
      workspace,
    });
  }
}
