// What the client and the model got to see of each tool call.
import { pathsOfToolCall } from "../../protocol/accessors.js";
import { callsServedIn, type FollowedCall } from "../../session/followed-calls.js";
import { startOfResult } from "../../session/outlines.js";
import type { AgentRequest, ToolEvent } from "../../session/signals.js";
import { lastPartOf } from "../../session/tool-effects.js";
import type { Permission, ToolCall, TranscriptItem, Turn } from "../../session/types.js";
import { AWKWARD_LINES } from "../../support/awkward-text.js";
import { asString, isObject, objectOr, objectsAt, stringsIn, tryParseJson } from "../../support/json.js";
import { clip, counted } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import type { PartOutline } from "../../trace/outline.js";
import { clauses, type Line, sortedSet, type Telling } from "./line.js";
import type { Planted } from "./planted.js";
import type { Known, Steadier } from "./steady.js";

const MOST_KEPT = 10;
const LONG_RESULT = 8000;
const FEW_LINES = 15;
/** A shorter one may as well be a word of the agent's. */
const SHORTEST_ARGUMENT = 10;

/** What a transcript does not keep of a call. */
interface Looks {
  locations: string[];
  fields: Set<string>;
}

/** What a transcript does not keep of a permission request. */
interface Asking {
  hasDiff: boolean;
  options: { kind: string; name: string }[];
}

/** The fields that are not told otherwise, and that a client may show. */
const EXTRAS = ["rawInput", "rawOutput"];

export interface CallLine extends Line {
  tool: string;
  /** How it was announced and asked about. Most calls of a tool share that, so `says` leaves it out. */
  manner: string[];
  /** It looked at its folder, where other scenarios may have left their files. */
  looksAround: boolean;
}

export class CallFacts {
  private readonly looks = new WeakMap<ToolCall, Looks>();
  private readonly asked = new WeakMap<Permission, Asking>();

  constructor(private readonly planted: Planted) {}

  toolCall({ call, body }: ToolEvent): void {
    const looks = this.looks.get(call) ?? { locations: [], fields: new Set() };
    this.looks.set(call, looks);
    for (const field of EXTRAS) if (body[field] !== undefined && body[field] !== null) looks.fields.add(field);
    if (Array.isArray(body.locations))
      looks.locations = objectsAt(body, "locations")
        .slice(0, MOST_KEPT)
        .map(({ line }) => (typeof line === "number" ? `<path>:${line}` : "<path>"));
  }

  agentRequest({ permission, params }: AgentRequest): void {
    if (!permission) return;
    const options = objectsAt(params, "options")
      .slice(0, MOST_KEPT)
      .map(({ kind, name }) => ({ kind: clip(asString(kind), 40), name: clip(asString(name)) }));
    const call = isObject(params.toolCall) ? params.toolCall : {};
    const hasDiff = pathsOfToolCall(call).some(({ field }) => field.startsWith("content"));
    this.asked.set(permission, { hasDiff, options });
  }

  linesOf(turn: Turn, steadier: Steadier, telling: Telling): CallLine[] {
    const { isUsers, isAlone } = telling;
    const items = new Map(
      turn.transcript.items.flatMap((item) => (item.type === "tool_call" ? [[item.id, item]] : [])),
    );
    // A search for a tool only leads up to a hardship.
    const calls = callsServedIn(turn).filter(({ kind }) => !telling.isHardship || kind !== "search");
    return calls.map((call) => {
      const { toolCall, request, ran, answer } = call;
      const item = items.get(toolCall?.id);
      const permission = turn.permissions.findLast(({ toolCallId }) => toolCall && toolCallId === toolCall.id);
      const asking = permission && this.asked.get(permission);
      const { said, given } = this.resultsOf(call, item, steadier, telling);
      const sample = call.kind === "named" && this.planted.firstLineIn(item?.text ?? "");
      const tool = steadier.name(call.name);
      return {
        tool,
        label: clauses([tool, isAlone && aboutOf(call, steadier, isUsers)], " "),
        manner: [
          toolCall && item && this.shown(toolCall, item, steadier.gist(item.title ?? "", argumentsOf(call))),
          answer && asking && askedAs(asking, (name) => steadier.opening(name, argumentsOf(call))),
        ].filter((words) => words !== undefined),
        looksAround: call.kind === "named" && tellsOfSurroundings(call, isUsers),
        says: clauses([
          call.flaw && `for a bad call (${call.flaw})`,
          answer ?? "unasked",
          item ? (item.status ?? "pending") : "not shown",
          item && outputOf(toolCall, item, said),
          sample && `in lines like ${steadier.gist(sample)}`,
          ran === false && "did not run",
          isAlone && ran && call.kind !== "shell" && `leaves ${steadier.gist(call.after?.text ?? "")}`,
          `the model gets ${given ?? "nothing"}`,
        ]),
        evidence: [request.at, toolCall?.at, ...call.evidence.slice(1)].filter((at) => at !== undefined),
      };
    });
  }

  /** What the user was shown of a call's result, and what the model was given. */
  private resultsOf(
    call: FollowedCall,
    item: TranscriptItem | undefined,
    steadier: Steadier,
    { isUsers, isAlone, isHardship }: Telling,
  ): { said?: string; given?: string } {
    const { result } = call;
    const known = argumentsOf(call);
    const words = (text: string, marks: string[] | undefined): string => {
      const found = this.planted.among(marks);
      // In a tree that the scenario has planted, so short a result says that nothing was found.
      const isRemark = isAlone && !isUsers && call.kind === "named" && !found && !text.trim().includes("\n");
      if (tellsOfSurroundings(call, isUsers) && !isRemark) return found ?? "text";
      if (isHardship) return clauses([steadier.opening(text, known), found], " with ");
      return clauses([isUsers ? steadier.whole(text, known) : steadier.gist(text, known), found], " with ");
    };
    const said = item?.text.trim() ? words(item.text, marksIn(item.text)) : undefined;
    if (!result) return { said };
    const own = words(startOfResult(result), result.marks);
    const isSame = own === said || (said !== undefined && result.length === item?.text.length);
    const size = sizeOf(result, call, this.planted.among(result.marks) !== undefined);
    return { said, given: clauses([result.failed && "an error,", isSame ? "the same" : own, size], " ") };
  }

  private shown(call: ToolCall, { kind }: TranscriptItem, title: string): string {
    const { locations = [], fields = [] } = this.looks.get(call) ?? {};
    const extras = sortedSet(fields);
    return (
      clauses(
        ["shown as", kind ?? "no kind", title, locations.length > 0 && `at ${sortedSet(locations).join(", ")}`],
        " ",
      ) + (extras.length > 0 ? ` with ${extras.join(", ")}` : "")
    );
  }
}

function askedAs({ hasDiff, options }: Asking, words: (name: string) => string): string {
  const choices = sortedSet(options.map(({ kind, name }) => `${kind} ${words(name)}`));
  return `asks${hasDiff ? " with a diff" : ""} (${choices.join(" ")})`;
}

/** A user's command prints what it will, and a tool that looks around finds what other scenarios have left. */
function tellsOfSurroundings({ kind, name, toolCall }: FollowedCall, isUsers: boolean): boolean {
  if (isUsers) return kind === "shell";
  return kind === "plan" || (kind === "named" && marksIn(name).length === 0 && toolCall?.status === "completed");
}

/** What tells the call from others of its tool. A user's own arguments stand in their file. */
function aboutOf({ kind, path, input }: FollowedCall, steadier: Steadier, isUsers: boolean): string | undefined {
  if (path) return steadier.masked(lastPartOf(path), []);
  if (isUsers || kind !== "named") return undefined;
  const brief = (value: unknown): string => steadier.masked(lastPartOf(String(value)), [], true);
  const given = Object.entries(objectOr(tryParseJson(input)));
  return given.map(([name, value]) => (typeof value === "string" ? `${name} ${brief(value)}` : name)).join(", ");
}

/** Shows what is added to our lines, and where a long result is cut. That is rough, since it may hold a path or a time. */
function sizeOf(
  { length, lines, mentions }: PartOutline,
  { kind }: FollowedCall,
  isPlanted: boolean,
): string | undefined {
  if (isPlanted && lines !== undefined && lines <= FEW_LINES) return `(${counted(lines, "line")})`;
  // Each line of a search may begin with a path.
  if (length < LONG_RESULT || (isPlanted && kind === "named")) return undefined;
  const cut = mentions?.includes("elsewhere") ? ", said to be cut" : "";
  return `(about ${Number((length / 1000).toPrecision(1))} kB${cut})`;
}

function outputOf(call: ToolCall | undefined, { attachments }: TranscriptItem, said: string | undefined): string {
  const hasOld = call?.shown?.diffs.some(({ oldText }) => oldText);
  const kinds = attachments.map((type) => (type === "diff" ? `a diff${hasOld ? "" : " from nothing"}` : type));
  return `shows ${clauses([...kinds.sort(), said], ", ") || "nothing"}`;
}

/** Each text in the call's arguments, under the name of its argument, and what its file held. */
function argumentsOf({ input, path, oldText, newText, before }: FollowedCall): Known[] {
  const named = Object.entries(objectOr(tryParseJson(input))).flatMap(([name, value]) =>
    stringsIn(value)
      .filter(({ length }) => length >= SHORTEST_ARGUMENT)
      .map((text): Known => [text, `<${name.toLowerCase().replace(/[^a-z]+/g, " ")}>`]),
  );
  const texts = [oldText, newText, before?.text, AWKWARD_LINES, JSON.stringify(AWKWARD_LINES).slice(1, -1)].flatMap(
    (text): Known[] => (text ? [[text, "<text>"]] : []),
  );
  const file = path && lastPartOf(path);
  return [...named, ...texts, ...(file ? [[file, "<file>"] as Known] : [])];
}
