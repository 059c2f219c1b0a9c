import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { ClientProfile } from "../../client/profiles/profile.js";
import { asLiteral } from "../../drive/steps/placeholders.js";
import { cancelOf } from "../../drive/steps/step-facts.js";
import { MAIN, type PromptStep, type Step } from "../../drive/steps/types.js";
import { asksForReplay, isLogin } from "../../protocol/methods.js";
import { dig, mapStrings, objectsAt, stringAt } from "../../support/json.js";
import { counted, show } from "../../support/text.js";
import { REDACTED } from "../../trace/events.js";
import { withMarksAs } from "../../trace/marks.js";
import type { Action, Recording } from "./recording.js";
import { scriptedTurn, unscriptedTurn } from "./turn-step.js";

const LARGEST_ATTACHMENT = 100_000;

export interface ReplayTerms {
  /** Those that it is played as. */
  clients: ClientProfile[];
  scriptedModel: boolean;
  isInOwnHome?: boolean;
  /** The slash commands that may be sent. */
  harmlessCommands: string[];
}

/** The steps that play a recording again, and what of it they cannot reproduce. */
export function stepsFrom(
  recording: Recording,
  terms: ReplayTerms,
): { steps: Step[]; remarks: string[]; omissions: string[] } {
  const builder = new StepBuilder(terms);
  const steps = recording.actions.flatMap((action) => builder.stepsFor(action, false));
  if (recording.badLines > 0) builder.leaveOut(`${counted(recording.badLines, "line")} that the client got wrong`);
  const remarks = [
    ...(terms.scriptedModel
      ? []
      : [
          "With no scripted model, the agent answers by itself, every tool is rejected, and a cancel may race with the turn's end.",
        ]),
    ...builder.remarks,
    ...(recording.isCutOff ? ["The recording's last line is cut off, and is left out."] : []),
  ];
  // Drops the keys that have no value, as a file would.
  return { steps: JSON.parse(JSON.stringify(steps)), remarks, omissions: [...builder.omissions] };
}

class StepBuilder {
  readonly remarks = new Set<string>();
  /** The remarks on actions that have no step. */
  readonly omissions = new Set<string>();
  private readonly names = new Map<string | undefined, string>();
  private readonly folders = new Set<string>();
  /** The start of the agent in which sessions were last opened or taken up. */
  private starts: number | undefined;

  constructor(private readonly terms: ReplayTerms) {}

  stepsFor(action: Action, isInTurn: boolean): Step[] {
    const { method, params, wasRefused } = action;
    const cwd = stringAt(params, "cwd");
    if (cwd && cwd.length > 1) this.folders.add(cwd);
    if (objectsAt(params, "mcpServers").length > 0)
      this.remarks.add("MCP servers are left out, since they are recorded commands.");
    const isForNobody = !this.names.has(action.sessionId) && (wasRefused || method === "session/cancel");
    if (isForNobody && action.sessionId !== undefined && !action.turn?.rounds.length)
      return this.leaveOut(`${show(method)} for a session that was not open`);
    if (method === "session/prompt") return this.prompt(action, isInTurn);
    if (method === "initialize")
      return this.terms.clients.flatMap(({ title, capabilities }) =>
        dig(params, "clientCapabilities", "terminal") && !capabilities.terminal
          ? this.leaveOut(`the terminal, which ${title} does not offer`)
          : [],
      );
    if (isLogin(method)) return this.leaveOut(`${method}; --auth-method sends it`);
    if (wasRefused) return this.leaveOut(`${show(method)} where the agent refused it`);
    switch (method) {
      case "session/new":
        return this.open(action);
      case "session/load":
      case "session/resume":
        return this.restore(action);
      case "session/cancel":
        return [{ notify: method, session: this.sessionOf(action), params: { sessionId: "{sessionId}" } }];
      case "session/close":
        return [{ request: method, session: this.sessionOf(action), params: { sessionId: "{sessionId}" } }];
      case "session/list":
        return [{ request: method, params: { cwd: "{cwd}" } }];
      case "session/set_mode":
      case "session/set_config_option":
        return this.change(action);
      default:
        return this.leaveOut(show(method));
    }
  }

  leaveOut(what: string): Step[] {
    for (const said of [this.remarks, this.omissions]) said.add(`Left out: ${what}.`);
    return [];
  }

  private nameOf({ sessionId, starts }: Action): string {
    const name = this.names.get(sessionId) ?? (this.names.size === 0 ? MAIN : `session-${this.names.size + 1}`);
    this.names.set(sessionId, name);
    this.starts ??= starts;
    return name;
  }

  private sessionOf(action: Action): string | undefined {
    if (!this.names.has(action.sessionId))
      this.remarks.add("A session from before the recording is played as a new one, without its history.");
    const name = this.nameOf(action);
    return name === MAIN ? undefined : name;
  }

  private open(action: Action): Step[] {
    const name = this.nameOf(action);
    // The first step opens the first session by itself.
    return name === MAIN ? [] : [{ open: name }];
  }

  private restore(action: Action): Step[] {
    const [isKnown, session] = [this.names.has(action.sessionId), this.sessionOf(action)];
    if (!isKnown) return [];
    const how = asksForReplay(action) ? "load" : "resume";
    if (action.starts === this.starts)
      return [
        { request: `session/${how}`, session, params: { sessionId: "{sessionId}", cwd: "{cwd}", mcpServers: [] } },
      ];
    this.starts = action.starts;
    return [{ restart: how }];
  }

  private change(action: Action): Step[] {
    const { modeId, configId, value } = action.params;
    if (!this.terms.scriptedModel)
      return this.leaveOut("changes of mode and options, after which the agent might not ask before it runs a tool");
    if (this.terms.isInOwnHome)
      return this.leaveOut("changes of mode and options, which the agent may store in your own HOME");
    const session = this.sessionOf(action);
    this.remarks.add("A recorded mode or option is chosen only if the agent offers it.");
    if (typeof modeId === "string") return [{ mode: modeId, session, ifOffered: true }];
    return typeof value === "string" || typeof value === "boolean"
      ? [{ set: { [String(configId)]: value }, session, ifOffered: true }]
      : [];
  }

  private prompt(action: Action, isInTurn: boolean): Step[] {
    const { turn, during, behindCancel, params } = action;
    const blocks = objectsAt(params, "prompt");
    const command = /^\s*\/([\w:-]+)(\s|$)/.exec(stringAt(blocks[0], "text") ?? "")?.[1];
    const kept = blocks.filter((block) => block.type === "text" || JSON.stringify(block).length <= LARGEST_ATTACHMENT);
    if (kept.length < blocks.length) this.leaveOut(`attachments of over ${LARGEST_ATTACHMENT / 1000} kB`);
    const isBarred = command !== undefined && !this.terms.harmlessCommands.includes(command);
    if (isBarred) this.leaveOut(`the slash command /${command}; "slashCommands" in the config can call it harmless`);
    if (!turn || isBarred || kept.length === 0)
      return [...during, ...behindCancel].flatMap((inner) => this.stepsFor(inner, isInTurn));

    if (kept.some(({ type }) => type === "resource_link"))
      this.remarks.add("The new workspace is empty, so links to its files lead nowhere.");
    if (JSON.stringify(kept).includes(REDACTED)) this.remarks.add(`A secret in a prompt is sent as ${REDACTED}.`);
    const content = mapStrings(kept, (text) => this.text(text)) as ContentBlock[];
    const session = this.sessionOf(action);
    const steps = during.flatMap((inner) => this.stepsFor(inner, true));
    // A prompt behind another of its session may be refused for that alone.
    if (isInTurn) turn.hasFailed = false;
    const rebuilding = { text: (text: string) => this.text(text), remark: (text: string) => this.remarks.add(text) };
    const step: PromptStep = {
      prompt: (content.length === 1 && stringAt(content[0], "text")) || content,
      session,
      ...(this.terms.scriptedModel ? scriptedTurn(turn, steps.length > 0, rebuilding) : unscriptedTurn(turn)),
    };
    const at = cancelOf(step)?.at;
    // One that was refused for coming so soon shows nothing of its model.
    for (const { turn: next } of behindCancel) if (next?.rounds.length === 0) next.hasFailed = false;
    const behind = behindCancel.flatMap((inner) => this.stepsFor(inner, isInTurn));
    return [
      {
        ...step,
        during: steps.length > 0 ? { at: at === "prompt" ? undefined : at, steps } : undefined,
        behindCancel: behind.length > 0 ? behind : undefined,
      },
    ];
  }

  /** The recorded workspace becomes the new one, and a recorded mark a new mark. */
  private text(recorded: string): string {
    let text = withMarksAs(asLiteral(recorded), "{mark}");
    for (const folder of this.folders)
      text = text.replaceAll(pathToFileURL(folder).href, "file://{cwd}").replaceAll(`${folder}/`, "{cwd}/");
    return text.replaceAll("({mark})", "{mark}");
  }
}
