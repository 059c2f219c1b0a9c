import { currentModeIn } from "../../protocol/accessors.js";
import { atFullContext } from "../../session/full-context.js";
import type { Listeners } from "../../session/signals.js";
import { modelBehaved } from "../../session/turn-facts.js";
import type { Conversation, Excerpt, Footprint, Turn } from "../../session/types.js";
import { clip } from "../../support/text.js";
import { isForSnapshot } from "../../trace/events.js";
import type { RuleFindings } from "../engine/explain.js";
import type { ScenarioResult } from "../results.js";
import { CONVERSATIONS, type Facts, type Member, type Seen, type Sighting } from "../snapshot/facts.js";
import { byTool, inFull } from "./call-lists.js";
import { CallFacts } from "./calls.js";
import { steadyFindingsIn } from "./findings.js";
import { type Line, lineOf } from "./line.js";
import { modelFactsOf } from "./model-use.js";
import { offersOf } from "./offers.js";
import { Planted } from "./planted.js";
import { PooledFacts } from "./pooled.js";
import { RequestFacts } from "./requests.js";
import { keepsAsking } from "./retries.js";
import { ServerFacts } from "./servers.js";
import { Steadier } from "./steady.js";
import { SummaryFacts } from "./summaries.js";
import { settingOf, TurnFacts } from "./turns.js";

const MOST_LINES = 200;
const WITHOUT_LINES = { ran: "as usual", "not-applicable": "does not apply", "not-exercised": "could not be tried" };

const eventOf = ({ evidence }: Line): number => evidence[0]?.event ?? 0;

/** The first event after a line's cause is the one that shows it. */
const membersOf = (part: string, lines: Line[]): Member[] =>
  lines.flatMap(({ label, says, evidence: [cause, at = cause] }) =>
    at ? { path: [part, label], member: says, at } : [],
  );

const listeningOf = (ports: NonNullable<Footprint["ports"]>): string =>
  ports.length === 0 ? "on no port" : ports.every(({ isLoopback }) => isLoopback) ? "on loopback" : "beyond loopback";

/** Gathers what one trace shows of the agent, for a snapshot. */
export class FactWatch {
  private readonly planted = new Planted();
  private readonly calls = new CallFacts(this.planted);
  private readonly turns = new TurnFacts(this.planted);
  private readonly requests = new RequestFacts();
  private readonly looks: Line[] = [];
  private readonly servers: ServerFacts;
  private readonly summaries: SummaryFacts;
  private readonly pooled: PooledFacts;

  constructor(
    private readonly conversation: Conversation,
    private readonly here: () => Excerpt,
  ) {
    this.servers = new ServerFacts(here);
    this.summaries = new SummaryFacts(conversation, this.planted);
    this.pooled = new PooledFacts(conversation, here);
  }

  get listeners(): Listeners[] {
    const { calls, turns, requests, servers, summaries, pooled, planted } = this;
    return [
      { toolCall: (event) => calls.toolCall(event), agentRequest: (request) => calls.agentRequest(request) },
      {
        modelRequest: (request) => turns.modelRequest(request),
        answer: (answer) => turns.answer(answer),
        observation: (event) => planted.observation(event),
      },
      { modelRequest: (request) => summaries.modelRequest(request) },
      { request: (request) => requests.request(request), observation: (event) => servers.observation(event) },
      {
        observation: (event) => {
          if (event.event === "seen" && this.looks.length < MOST_LINES)
            this.looks.push(...lineOf(clip(event.what), [clip(event.says)], [this.here()]));
        },
      },
      {
        message: (message) => pooled.message(message),
        update: (update) => pooled.update(update),
        modelRequest: (request) => pooled.modelRequest(request),
        observation: (event) => pooled.observation(event),
      },
    ];
  }

  seen({ status }: Pick<ScenarioResult, "status">, byRule: RuleFindings[]): Seen | undefined {
    const { header, sweep, turns } = this.conversation;
    // All of a sweep is a race.
    if (!header?.scenario || status === "interrupted" || sweep || header.inSnapshot === "none") return undefined;
    // A trace that does not name its workspace is older than snapshots, and lacks much of what they hold.
    if (this.conversation.contact.spawned && !this.conversation.connection.workspace) return undefined;
    const portrait = header.inSnapshot === "portrait" ? this.portrait() : [];
    // What a model of the agent's own does is no fact about the agent.
    if (!header.scriptedModel) return { sightings: portrait, members: [] };
    const steadier = new Steadier(this.conversation);
    const isUsers = header.own === true;
    const isHardship = header.inSnapshot === "hardship";
    const tellsEachCall = isUsers || isForSnapshot(header.inSnapshot);
    const telling = { isUsers, isAlone: tellsEachCall, isHardship };
    const usualMode = currentModeIn(this.requests.first("session/new")?.result);
    // The other turns of a hardship only lead up to it, or are cut off by it.
    const told = turns.filter(({ probe }) => !isHardship || probe);
    const occasionOf = (turn: Turn): string | undefined => (isHardship ? turn.probe : settingOf(turn, usualMode));
    const calls = this.within(
      told
        .filter((turn) => !keepsAsking(turn) && turn.at.event > (this.conversation.retriedAt?.event ?? 0))
        .flatMap((turn) =>
          this.calls.linesOf(turn, steadier, telling).map((line) => ({ ...line, occasion: occasionOf(turn) })),
        ),
    );
    const full = atFullContext(this.conversation);
    const lines = this.distinct([
      ...this.requests.lines(this.conversation, steadier, telling),
      ...told.flatMap((turn) => this.turns.linesOf(turn, steadier, telling, occasionOf(turn))),
      ...(tellsEachCall ? inFull(calls, telling) : []),
      ...this.servers.lines(),
      ...this.summaries.lines(),
      ...this.looks,
      ...lineOf("at a full context", [full?.words], [full?.turn.at, full?.turn.endedAt]),
    ]);
    const own: Sighting = {
      path: [CONVERSATIONS, header.scenario],
      facts: lines.length > 0 ? lines.map(({ label, says }) => ({ [label]: says })) : WITHOUT_LINES[status],
      evidence: ([index]) => (typeof index === "number" ? lines[index] : lines[0])?.evidence ?? [],
    };
    // What gets out before a process is cut off is a race.
    if (isHardship) return { sightings: [own], members: [] };
    // In other turns, a notice comes when it will.
    const withNotices = turns.filter((turn) => header.inSnapshot === "portrait" || !modelBehaved(turn));
    const ownWords = this.within(withNotices.flatMap((turn) => this.turns.ownWordsOf(turn, steadier)));
    const members = [
      ...membersOf("tools", isUsers ? [] : byTool(calls, !tellsEachCall)),
      ...membersOf("messages", isUsers ? [] : ownWords),
      ...steadyFindingsIn(byRule, this.conversation),
      ...this.pooled.all(steadier),
    ];
    return { sightings: [...portrait, own], members };
  }

  private portrait(): Sighting[] {
    const [initialized, opened] = ["initialize", "session/new"].map((method) => this.requests.first(method));
    const first = this.turns.first;
    const asked = first?.turn.modelCalls[0];
    const each = (part: string, keys: string[], facts: Record<string, Facts>, at: Excerpt | undefined): Sighting[] =>
      keys.map((key) => ({ path: [part, key], facts: facts[key], evidence: () => (at ? [at] : []) }));
    const offers = initialized?.result ? offersOf(initialized.result, opened?.result) : {};
    const model = first && asked ? modelFactsOf(asked.dialect, first.setup) : {};
    const look = this.conversation.connection.footprints.findLast(({ after }) => after === "scenario");
    const listens = look?.ports && { listens: listeningOf(look.ports) };
    const modelKeys = ["dialect", "model", "parameters", "system prompt", "tools"];
    return [
      ...each("offers", ["name", "capabilities", "login"], offers, initialized?.endedAt),
      ...each("offers", ["options", "modes"], offers, opened?.endedAt),
      ...(listens ? each("machine", ["listens"], listens, look?.at) : []),
      ...(this.conversation.header?.scriptedModel ? each("model", modelKeys, model, asked?.at) : []),
    ];
  }

  /** Without a start that was given up, and without what made the process ready for the next scenario. */
  private within<One extends Line>(lines: One[]): One[] {
    const { retriedAt, handoverAt } = this.conversation;
    return lines.filter(
      (line) => eventOf(line) > (retriedAt?.event ?? 0) && eventOf(line) < (handoverAt?.event ?? Infinity),
    );
  }

  private distinct(lines: Line[]): Line[] {
    const { header, turns } = this.conversation;
    const all = this.within(lines).sort((a, b) => eventOf(a) - eventOf(b));
    // The number of a cancel's trials is the user's choice.
    const hasTrials = !header?.own && turns.some(({ cancel }) => cancel);
    const told = new Set<string>();
    const isNew = ({ label, says }: Line): boolean => {
      const text = `${label} ${says}`;
      if (told.has(text)) return false;
      if (!hasTrials) told.clear();
      told.add(text);
      return true;
    };
    return all.filter(isNew).slice(0, MOST_LINES);
  }
}
