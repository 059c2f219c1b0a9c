// How an agent answers what is no prompt. A sound request that it simply grants has no line.
import { currentModeIn, optionIdOf } from "../../protocol/accessors.js";
import type { ClientRequest, Conversation, Exchange, Restore } from "../../session/types.js";
import { asString, type JsonObject, objectsAt, stringsIn } from "../../support/json.js";
import { clip, counted } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import { clauses, type Line, lineOf, sortedSet, type Telling, withoutRepeats } from "./line.js";
import type { Steadier } from "./steady.js";

const MOST_REQUESTS = 500;
const REPLAYED_KEPT = 40;
const REPLAYED_AS = { user: "prompt", agent: "answer", thought: "reasoning", plan: "plan", terminal: "terminal" };

/** Their results stand elsewhere in a snapshot, or depend on what other scenarios have stored. */
const TOLD_ELSEWHERE = /^(initialize|session\/)/;

export function failureOf({ ending, error }: Exchange, words: (text: string) => string): string {
  if (ending === "exit") return "the process exits";
  if (!error) return "no answer";
  const details = stringsIn(error.data)
    .filter((text) => !asString(error.message).includes(text))
    .join(" ");
  return clauses([`error ${error.code} ${words(asString(error.message))}`, details && words(details)], " with ");
}

const valuesIn = (state: unknown): Map<string, string> =>
  new Map([
    ...(currentModeIn(state) === undefined ? [] : [["mode", clip(currentModeIn(state) ?? "")] as const]),
    ...objectsAt(state, "configOptions").map(
      (option) => [clip(asString(optionIdOf(option))), clip(stringsIn([option.currentValue]).join(""))] as const,
    ),
  ]);

/** The settings that are not as the scenario's first session had them. */
function settingsApart(state: JsonObject, first: JsonObject | undefined): string {
  const usual = valuesIn(first);
  const apart = [...valuesIn(state)].filter(([id, value]) => usual.get(id) !== value);
  return apart.map(([id, value]) => `${id} ${value}`).join(", ");
}

export class RequestFacts {
  private readonly requests: ClientRequest[] = [];

  /** The first that succeeded, in a process that was not given up. */
  first(method: string): ClientRequest | undefined {
    return this.requests.find((one) => one.method === method && one.result && !one.connection.superseded);
  }

  request(request: ClientRequest): void {
    if (this.requests.length < MOST_REQUESTS) this.requests.push(request);
  }

  lines({ restores, header }: Conversation, steadier: Steadier, { isHardship }: Telling): Line[] {
    const words = (text: string): string => (isHardship ? steadier.opening(text, []) : steadier.gist(text));
    const opened = this.first("session/new")?.result;
    return this.requests.flatMap((request) => {
      const { method, probe, mistake, result, params, turn, at, endedAt, ending } = request;
      if (turn || ending === "abandoned" || ending === undefined) return [];
      // The agent was still finding out, and is asked again.
      if (method === "auth/status" && result?.state === "unknown") return [];
      const restore = restores.find((one) => one.request === request);
      const oddity = probe ?? mistake ?? (request.during && "during a turn");
      const given = probe === "missing-parameter" && `with ${sortedSet(Object.keys(params)).join(" ") || "none"}`;
      const label = clauses([steadier.name(method), given || oddity], ", ");
      if (!result) return lineOf(label, [failureOf(request, words)], [at, endedAt]);
      // Other scenarios share their process, so what a new session takes over there depends on which came before.
      const mayInherit = method === "session/new" && header?.inSnapshot === "extra";
      const settings = (restore || mayInherit) && settingsApart(result, opened);
      const isAsAsked = valuesIn(result).get(asString(params.configId)) === stringsIn([params.value]).join("");
      const told = !TOLD_ELSEWHERE.test(method) && stringsIn(result).join(" ");
      const said = [
        restore && !request.during && `replays ${probe === "cut-off-session" ? promptsIn(restore) : replayOf(restore)}`,
        settings && `has ${settings}`,
        method === "session/set_config_option" && !isAsAsked && "does not show the value as set",
        method === "initialize" &&
          result.protocolVersion !== params.protocolVersion &&
          `offered ${Number(params.protocolVersion)}, answers ${Number(result.protocolVersion)}`,
        told && `answers ${steadier.gist(told)}`,
      ];
      return lineOf(label, clauses(said) === "" ? [mistake && "accepts it"] : said, [at, endedAt]);
    });
  }
}

/** How much more of a turn that was cut off had been stored is a race. */
const promptsIn = ({ replay }: Restore): string => counted(marksIn(replay.textOf("user")).length, "prompt");

function replayOf({ replay }: Restore): string {
  const words = replay.items.map(({ type, kind, status, text, attachments }) => {
    const holds = [...attachments, ...(type === "tool_call" && text.trim() !== "" ? ["text"] : [])].sort();
    const what = type === "tool_call" ? `${status} ${kind ?? "other"} call` : REPLAYED_AS[type];
    return holds.length > 0 ? `${what} with ${holds.join(" and ")}` : what;
  });
  return withoutRepeats(words).slice(0, REPLAYED_KEPT).join(", ") || "nothing";
}
