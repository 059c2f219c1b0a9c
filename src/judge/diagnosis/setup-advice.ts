// What to do about an agent that cannot log in or reach a model. It depends on how the trace was made.

import { keyMethodIn } from "../../protocol/accessors.js";
import { authMethodIdsIn } from "../../protocol/handshake.js";
import type { AgentProcess, Conversation } from "../../session/types.js";
import { clip } from "../../support/text.js";

/** A recording was made by another client, so no option of ours has a bearing on it. */
export const isRecording = ({ header }: Conversation): boolean => header?.scenario === undefined;

export const OWN_SETTING =
  'If it reads a variable, add --env NAME={modelUrl}/v1. If it reads a settings file, put "home": { "<path>": "<text that holds {modelUrl}>" } in acp-check.config.json. Write {modelUrl} as it stands; acp-check fills in the address.';

export const POINT_AT_MODEL = `Have its HTTP client use the proxy in HTTPS_PROXY, and any wrapper keep what is in PYTHONPATH and NODE_OPTIONS. Or give it the scripted model's address as its base URL. ${OWN_SETTING} If a daemon asks the model for it, point that at a --model-port. --real-model checks it with its own model.`;

export const SET_UP_PROVIDER =
  'Set it up for any provider, with any key: by --env, or by a settings file that --copy-home or "home" in the config gives it. The gateway then serves its model.';

export const SERVED_DIALECTS =
  "Have it use OpenAI's chat completions or Responses, Anthropic's Messages, Gemini's generateContent, Ollama's chat or Bedrock's Converse, over HTTP.";

export function towardsModel(conversation: Conversation): string {
  if (isRecording(conversation)) return "Give it a model that it can reach, and record again.";
  if (conversation.header?.scriptedModel) return POINT_AT_MODEL;
  return "Give it its key with --env, or let acp-check play its model, with --scripted-model.";
}

/** `words` are the agent's own, which may name the variable that it wants. */
export function towardsLogin(
  { initializeResult, authenticated }: AgentProcess,
  words: string,
  conversation: Conversation,
): string {
  if (isRecording(conversation)) return "Log it in, and record again.";
  const ids = authMethodIdsIn(initializeResult);
  const offered = ids.length > 0 ? `it offers ${clip(ids.join(", "))}` : "it offers none";
  if (!conversation.header?.scriptedModel)
    return `Pick a method with --auth-method (${offered}), pass a key with --env, or use --scripted-model.`;
  const method = authenticated ? undefined : keyMethodIn(initializeResult);
  if (method)
    return `Add --auth-method ${clip(method)}, which seems to take a key; the usual variables hold a dummy one.`;
  const variable = /\b(?!OPENAI_|ANTHROPIC_|GEMINI_)[A-Z][A-Z\d_]{0,60}_(KEY|TOKEN)\b/.exec(words)?.[0];
  if (variable) return `Add --env ${variable}=dummy. Real keys are kept from it, and the scripted model takes any.`;
  return SET_UP_PROVIDER;
}
