// What providers keep of requests and replies, for later requests to refer to.
import type { JsonObject } from "../support/json.js";
import { hasReasoning, type ModelReply } from "./reply.js";
import type { Message, OfferedTool, ProviderRequest } from "./request.js";

const RESPONSES_KEPT = 1000;
const CACHES_KEPT = 20;
const CHARACTERS_KEPT = 64 * 1024 * 1024;
/** What a message counts for besides its text, so that many empty ones are bounded too. */
const MESSAGE_CHARACTERS = 100;

export interface StoredResponse {
  /** The input and then the output, without the instructions. */
  messages: Message[];
  /** Those that came inside items of the input. */
  tools: OfferedTool[];
  /** All of the request's instructions and tools, which only a thread keeps for the next. */
  setting?: { instructions: Message[]; tools: OfferedTool[] };
  /** Its history starts with something that is not known. */
  partial: boolean;
}

interface Entry extends StoredResponse {
  conversation?: string;
  output: Message[];
  characters: number;
}

/** The oldest are forgotten first. So an id that is not found here proves nothing about the agent. */
export class StoredReplies {
  private readonly responses = new Map<string, Entry>();
  private readonly items = new Map<unknown, Message>();
  private readonly caches = new Map<string, JsonObject>();
  private characters = 0;

  remember(request: ProviderRequest, reply: ModelReply): void {
    const output = outputOf(reply);
    const messages = [...request.messages.filter(({ form }) => !form?.apart), ...output];
    const tools = request.tools.filter(({ form }) => form?.inInput);
    const instructions = request.messages.filter(({ form }) => form?.apart);
    const setting = request.isThread ? { instructions, tools: request.tools } : undefined;
    const characters = [...(setting?.instructions ?? []), ...messages].reduce(
      (sum, message) => sum + charactersOf(message),
      0,
    );
    const partial = request.form?.partial === true;
    this.responses.set(`resp_${reply.id}`, {
      messages,
      tools,
      setting,
      partial,
      conversation: request.conversation,
      output,
      characters,
    });
    for (const item of output) this.items.set(item.form?.itemId, item);
    this.characters += characters;
    for (const [id, oldest] of this.responses) {
      if (this.responses.size <= RESPONSES_KEPT && this.characters <= CHARACTERS_KEPT) break;
      this.responses.delete(id);
      for (const item of oldest.output) this.items.delete(item.form?.itemId);
      this.characters -= oldest.characters;
    }
  }

  response(id: string): StoredResponse | undefined {
    return this.responses.get(id);
  }

  /** The id of a stored conversation's latest response. */
  latestIn(conversation: string | undefined): string | undefined {
    return conversation && [...this.responses].findLast(([, entry]) => entry.conversation === conversation)?.[0];
  }

  item(id: string): Message | undefined {
    return this.items.get(id);
  }

  /** Keeps the start of a request to Gemini, which later ones name in its place. */
  cache(name: string, content: JsonObject): void {
    const [oldest = ""] = this.caches.set(name, content).keys();
    if (this.caches.size > CACHES_KEPT) this.caches.delete(oldest);
  }

  cached(name: string): JsonObject | undefined {
    return this.caches.get(name.slice(name.indexOf("cachedContents/")));
  }
}

function outputOf(reply: ModelReply): Message[] {
  const { id, reasoning, tokens, signature, calls, ending } = reply;
  const item = (itemId: string, part: Message["parts"][number]): Message => ({
    role: "assistant",
    parts: [part],
    form: { itemId },
  });
  const form = ending === "done" ? undefined : { unfinished: true };
  return [
    ...(hasReasoning(reply) ? [item(`rs_${id}`, { kind: "reasoning", text: reasoning.join(""), signature })] : []),
    ...(tokens.length > 0 ? [item(`msg_${id}`, { kind: "text", text: tokens.join("") })] : []),
    ...calls.map((call) =>
      item(`fc_${call.id}`, {
        kind: "call",
        id: call.id,
        name: call.name,
        text: call.rawInput ?? JSON.stringify(call.input),
        form,
      }),
    ),
  ];
}

function charactersOf({ parts }: Message): number {
  return parts.reduce((sum, { text = "", data = "" }) => sum + text.length + data.length, MESSAGE_CHARACTERS);
}
