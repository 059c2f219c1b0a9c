// A request to the model, with its dialect taken off.
import { oncePerText } from "../support/memo.js";
import type { Form, PartFacts, Role } from "../trace/outline.js";

export interface OfferedTool {
  name: string;
  /** The group that it is offered in, which a call must name too. */
  namespace?: string;
  description?: string;
  /** Absent for a tool with no schema. */
  parameters: unknown;
  form?: Form;
  /** Of a tool that is called through another: that one and, if it runs code, the global that has the function. */
  through?: { runner: OfferedTool; owner?: string; isCatalogue?: true };
}

export interface Part extends PartFacts {
  /** Of a call, its arguments as JSON. Of a result, all the text in it. */
  text?: string;
  /** An attachment's base64, without the head of a data URL. */
  data?: string;
}

/** One message or item as it was sent. A system prompt that has a field of its own comes first, if there is one. */
export interface Message {
  role: Role;
  parts: Part[];
  form?: Form;
}

export interface ProviderRequest {
  model: string;
  streaming: boolean;
  tools: OfferedTool[];
  /** With those in front that the provider has stored for it. */
  messages: Message[];
  /** Present when the reply must be JSON. `{}` if any JSON will do. */
  replySchema?: unknown;
  /** By its route, it cannot be a request of a turn. */
  isAside?: boolean;
  /** The provider keeps this request and its reply, for later ones to refer to. */
  stores?: boolean;
  /** It keeps the instructions and the tools too. */
  isThread?: true;
  /** The id under which the provider keeps the whole conversation. */
  conversation?: string;
  form?: Form;
}

/** A request with all that is in it, for what a step expects. It is never saved. */
export interface SentRequest {
  messages: Message[];
  text(): string;
}

export interface PlacedPart extends Part {
  role: Role;
  /** The index of its message. */
  message: number;
}

export const isUsersText = ({ role, kind }: PlacedPart): boolean => role === "user" && kind === "text";

export const placedPartsOf = (messages: Message[]): PlacedPart[] =>
  messages.flatMap(({ role, parts }, message) => parts.map((part) => ({ ...part, role, message })));

/** The texts of a request's messages. */
export const textsOf = ({ messages }: Pick<ProviderRequest, "messages">): string[] =>
  messages.flatMap(({ parts }) => parts.map(({ text = "" }) => text));

/** The same without the agent's instructions. */
export const historyOf = ({ messages }: ProviderRequest): string[] =>
  textsOf({ messages: messages.filter(({ role }) => role !== "system") });

export const followsCall = (parts: PlacedPart[]): boolean =>
  parts.findLast(({ role, kind }) => role === "assistant" && kind !== "reasoning")?.kind === "call";

const holderOf = oncePerText((): { tool?: OfferedTool } => ({}));

/** A tool that an earlier request offered is the same object again, so that what was worked out about it is kept. */
export function withKnownTools(request: ProviderRequest): ProviderRequest {
  const known = (tool: OfferedTool): OfferedTool => (holderOf(JSON.stringify(tool)).tool ??= tool);
  return { ...request, tools: request.tools.map(known) };
}
