// Which start of a request a provider would have in its cache. Whole tools and messages are compared, and none expires.
import { createHash } from "node:crypto";
import { type JsonObject, objectsAt } from "../support/json.js";
import { oncePer } from "../support/memo.js";
import type { TokenCounts } from "../trace/outline.js";
import { entriesOf, isAbsent, jsonText } from "./dialects/values.js";
import type { OfferedTool, ProviderRequest } from "./request.js";
import { tokensOfMessage, tokensOfTool } from "./tokens.js";

const PREFIXES_KEPT = 20_000;

export interface Caching {
  /** A shorter start is never cached. */
  leastTokens: number;
  /** A hit is a multiple of this. */
  step?: number;
  /** Only what ends at a mark of the agent's is cached, and writing it is counted apart. */
  needsMarks?: true;
}

interface Prefix {
  key: string;
  tokens: number;
}

const keyOf = (content: unknown, after = ""): string =>
  createHash("sha1").update(after).update(jsonText(content)).digest("base64");
const keyOfTool = oncePer(({ name, description, parameters }: OfferedTool) => keyOf([name, description, parameters]));

/** One for each tool and message, with all that comes before it. */
function prefixesOf({ model, tools, messages }: ProviderRequest): Prefix[] {
  const pieces = [
    ...tools.map((tool) => [keyOfTool(tool), tokensOfTool(tool)] as const),
    ...messages.map((message) => {
      const parts = message.parts.filter(({ kind, text }) => kind !== "other" || text);
      const content = parts.map(({ kind, id, name, text, data, url }) => [kind, id, name, text, data, url]);
      return [[message.role, content], tokensOfMessage(message)] as const;
    }),
  ];
  let last: Prefix = { key: model, tokens: 0 };
  return pieces.map(([content, tokens]) => {
    last = { key: keyOf(content, last.key), tokens: last.tokens + tokens };
    return last;
  });
}

const isMark = ({ cache_control, cachePoint }: JsonObject): boolean => !isAbsent(cache_control ?? cachePoint);

/** The prefixes that end at a mark. One on the request itself stands for one on its last message. */
function markedAmong(prefixes: Prefix[], { tools }: ProviderRequest, body: JsonObject): Prefix[] {
  const messages = entriesOf(body.messages);
  const first = prefixes.length - messages.length;
  const ends = [
    [...objectsAt(body, "tools"), ...objectsAt(body, "toolConfig", "tools")].some(isMark) ? tools.length - 1 : [],
    objectsAt(body, "system").some(isMark) ? tools.length : [],
    messages.flatMap((message, index) => (objectsAt(message, "content").some(isMark) ? first + index : [])),
    isMark(body) ? prefixes.length - 1 : [],
  ];
  return ends.flat().flatMap((end) => prefixes[end] ?? []);
}

export class PromptCache {
  /** The least recently used comes first. */
  private readonly keys = new Set<string>();

  /** Reads what it can of a request, and keeps the rest for later ones. */
  serve(
    request: ProviderRequest,
    body: JsonObject,
    { leastTokens, step = 1, needsMarks }: Caching,
  ): Pick<TokenCounts, "cached" | "cacheWritten"> {
    const prefixes = prefixesOf(request);
    const kept = (needsMarks ? markedAmong(prefixes, request, body) : prefixes).filter(
      ({ tokens }) => tokens >= leastTokens,
    );
    const reach = kept.at(-1)?.tokens ?? 0;
    const hit = prefixes.findLast(({ key, tokens }) => tokens <= reach && this.keys.has(key))?.tokens ?? 0;
    for (const { key } of kept) {
      this.keys.delete(key);
      this.keys.add(key);
    }
    for (const oldest of this.keys) {
      if (this.keys.size <= PREFIXES_KEPT) break;
      this.keys.delete(oldest);
    }
    return { cached: hit - (hit % step) || undefined, cacheWritten: (needsMarks && reach - hit) || undefined };
  }
}
