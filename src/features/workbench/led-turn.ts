// One turn that a person leads, with all that they did in it.
import { fileURLToPath } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { PermissionAnswer } from "../../client/permissions.js";
import type { FormAnswer } from "../../client/services/forms.js";
import type { Session } from "../../drive/connection.js";
import { momentOf } from "../../drive/moments.js";
import { AFTER_CANCEL } from "../../drive/steps/play-turn.js";
import type { CancelPoint, ScriptedReply } from "../../drive/steps/types.js";
import type { RunningTurn } from "../../drive/turn.js";
import type { TurnResult } from "../../drive/turn-log.js";
import { SYSTEM } from "../../machine/system/index.js";
import { PATIENCE } from "../../session/patience.js";
import { listed, show, showTime } from "../../support/text.js";
import { comesTrue } from "../../support/wait.js";
import { CONTEXT_OVERFLOW } from "../../trace/events.js";
import type { KeptRequest } from "./model-desk.js";
import { filesNamedIn, filesWrittenFor, type NamedFile } from "./named-files.js";
import type { Question } from "./questions.js";

/** For a command to start on a slower machine, and the longest that a test waits for it. */
const DELAY_MS = { least: 500, most: 2000 };
/** For text to be shown, or for a command to start its children. */
const SETTLING = "200ms";
const IN_BACKGROUND = "its call had already given the model a result, which leaves it in the background";
const UNNAMED = "it could not be matched to a command in the call, and may be meant to stay";

export class LedTurn {
  readonly running: RunningTurn;
  /** Some time after the answer, where a command or a request is followed further. */
  readonly finished: Promise<void>;
  readonly replies: ScriptedReply[] = [];
  readonly answers: PermissionAnswer[] = [];
  form: FormAnswer | undefined;
  cancel: CancelPoint | undefined;
  /** Absent while it runs, and if it got no answer. */
  result: TurnResult | undefined;
  /** What Stop made of processes that no rule judges. */
  unjudged: { isLeft: boolean; words: string } | undefined;
  /** By path, the files of the workspace that it names, as they were before any tool had them. */
  readonly files = new Map<string, NamedFile>();
  /** Those that its calls name, and that were written by its end. */
  written: [path: string, file: NamedFile][] = [];
  /** It came before the last Reload. */
  isEarlier = false;
  /** The disk's clock may lag by a tick. */
  readonly startedAt = Date.now() - 10;
  private position = -1;
  private actedAt = performance.now();
  private requests = 0;

  constructor(
    /** Among the conversation's turns, from 1. */
    readonly number: number,
    readonly sessionName: string,
    session: Session,
    readonly prompt: ContentBlock[],
    private readonly cwd: string,
  ) {
    this.keepFiles(prompt.map((block) => (block.type === "resource_link" ? fileURLToPath(block.uri) : "")));
    this.running = session.start(prompt, { modelAfterCancel: AFTER_CANCEL });
    this.finished = this.finish();
  }

  get isHeld(): boolean {
    const call = this.running.observed?.modelCalls.at(-1);
    return call?.heldAt !== undefined && !call.endedAt && !this.cancel;
  }

  noteReply({ turn }: KeptRequest, reply: ScriptedReply): void {
    const { position = 0 } = turn ?? {};
    const { replies } = this;
    // Where the agent asks again for the same round, a scenario has one step for both.
    const tried = position === this.position && replies.at(-1)?.fail !== CONTEXT_OVERFLOW ? replies.pop() : undefined;
    const { fail, end, retryAfterMs } = tried ?? {};
    const recovers = (fail ?? end) !== undefined && (reply.fail ?? reply.end) === undefined;
    replies.push(recovers ? { ...reply, fail, end, retryAfterMs, once: true } : { ...reply });
    this.keepFiles(reply.call);
    this.position = position;
    this.requests++;
    this.actedAt = performance.now();
  }

  noteAnswer(answer: PermissionAnswer): void {
    this.answers.push(answer);
    this.actedAt = performance.now();
  }

  release(): void {
    const held = this.replies.at(-1);
    if (held) held.hold = undefined;
    this.running.release();
  }

  /** `asked` is what the agent has open in this turn. */
  async stop(asked: Question[]): Promise<void> {
    const { running } = this;
    this.cancel = this.pointNow(asked);
    const sentAt = performance.now();
    // Its end is awaited by whoever began it.
    running.cancel().catch(() => {});
    const { awaited, inBackground = [], others = [] } = running.commandsAtCancel ?? {};
    if (awaited?.size && asked.length === 0) this.cancel = { at: "command", after: SETTLING };
    const behind = [...inBackground].flatMap(([line, entries]) =>
      entries.map((entry) => ({ entry, line, why: IN_BACKGROUND })),
    );
    const all = [...behind, ...others.map((entry) => ({ entry, line: entry.command(), why: UNNAMED }))];
    if (all.length === 0) return;
    const left = () => all.filter(({ entry }) => SYSTEM.isAlive(entry));
    const namesOf = (some: typeof all): string => listed([...new Set(some.map(({ line }) => show(line, 80)))]);
    this.unjudged = { isLeft: false, words: `Running at Stop, and being followed: ${namesOf(all)}.` };
    await comesTrue(() => left().length === 0, PATIENCE.workAfterCancel);
    const [alive, after] = [left(), showTime(performance.now() - sentAt)];
    this.unjudged = alive[0]
      ? {
          isLeft: true,
          words: `Still running ${after} after Stop: ${namesOf(alive)}. No rule judges that, since ${alive[0].why}.`,
        }
      : { isLeft: false, words: `Gone within ${after} of Stop: ${namesOf(all)}.` };
  }

  private async finish(): Promise<void> {
    const result = await this.running.finish();
    const calls = this.replies.flatMap(({ call = [] }) => [call].flat());
    const naming = calls.map((call) => call.arguments ?? call.rawArguments);
    if (calls.length > 0 && !this.cancel) this.written = filesWrittenFor(naming, this.cwd, this.startedAt);
    if (this.running.isAnswered) this.result = result;
  }

  private keepFiles(naming: unknown): void {
    for (const [path, file] of filesNamedIn(naming, this.cwd)) if (!this.files.has(path)) this.files.set(path, file);
  }

  /** Where a scenario would have to cancel, to meet the agent as it is now. */
  private pointNow(asked: Question[]): CancelPoint {
    const { moments, observed } = this.running;
    const last = this.replies.at(-1);
    if (asked.some(({ kind }) => kind === "permission")) return { at: momentOf("permission", this.answers.length + 1) };
    if (asked.length > 0) return { at: "form" };
    if (this.isHeld) return { at: "held", after: last?.hold === "before-first-token" ? undefined : SETTLING };
    if ([last?.job].flat().includes("long") && moments.has("command")) return { at: "command" };
    const waitedMs = Math.round(Math.min(Math.max(performance.now() - this.actedAt, DELAY_MS.least), DELAY_MS.most));
    const { answeredAt } = observed?.permissions.at(-1) ?? {};
    if (answeredAt && answeredAt.event > (observed?.modelCalls.at(-1)?.at.event ?? 0))
      return { at: momentOf("permission-answer", this.answers.length), after: `${waitedMs}ms` };
    if (last) return { at: momentOf("model-end", this.requests), after: `${waitedMs}ms` };
    return { at: moments.has("tool") ? "tool" : moments.has("chunk") ? "chunk" : "prompt" };
  }
}
