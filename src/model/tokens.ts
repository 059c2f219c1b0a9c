// How the scripted model counts tokens. No provider's tokenizer is copied, so the counts are only near to theirs.
import { oncePer } from "../support/memo.js";
import { jsonText } from "./dialects/values.js";
import type { ModelReply } from "./reply.js";
import type { Message, OfferedTool, Part, ProviderRequest } from "./request.js";

const BYTES_PER_TOKEN = 4;
/** What a provider's template puts around each message and tool. */
const FRAME_TOKENS = 3;
/** An image, a sound or a document counts by what it shows, and not by its bytes. */
const ATTACHMENT_TOKENS = 258;

export const tokensOfText = (text = ""): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

const tokensOfPart = ({ kind, name, text, data, url }: Part): number =>
  (data ?? url) === undefined ? tokensOfText(text) + (kind === "call" ? tokensOfText(name) : 0) : ATTACHMENT_TOKENS;

export const tokensOfMessage = ({ parts }: Message): number => FRAME_TOKENS + sum(parts.map(tokensOfPart));

export const tokensOfTool = oncePer(
  ({ name, description = "", parameters }: OfferedTool): number =>
    FRAME_TOKENS + tokensOfText(name + description + jsonText(parameters)),
);

/** All that a request puts into the model's context, with what the provider has stored for it. */
export const tokensOfRequest = ({ tools, messages }: Pick<ProviderRequest, "tools" | "messages">): number =>
  sum(tools.map(tokensOfTool)) + sum(messages.map(tokensOfMessage));

/** Even a reply with nothing in it has a token that ends it. */
export const tokensOfReply = ({
  reasoning,
  tokens,
  calls,
}: Pick<ModelReply, "reasoning" | "tokens" | "calls">): number =>
  1 +
  tokensOfText(
    [...reasoning, ...tokens, ...calls.map(({ name, input, rawInput }) => name + (rawInput ?? jsonText(input)))].join(
      "",
    ),
  );
