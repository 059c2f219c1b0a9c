import backToBack from "./back-to-back.js";
import backgroundField from "./background-field.js";
import commandNames from "./command-names.js";
import compaction from "./compaction.js";
import completes from "./completes.js";
import echo from "./echo.js";
import empty from "./empty.js";
import fillers from "./fillers.js";
import idempotency from "./idempotency.js";
import lateOutput from "./late-output.js";
import linkReachesModel from "./link-reaches-model.js";
import maxRequests from "./max-requests.js";
import maxTokens from "./max-tokens.js";
import messageId from "./message-id.js";
import modelError from "./model-error.js";
import notInserted from "./not-inserted.js";
import ownText from "./own-text.js";
import plan from "./plan.js";
import planUpdate from "./plan-update.js";
import promptContent from "./prompt-content.js";
import queued from "./queued.js";
import reasoning from "./reasoning.js";
import receipt from "./receipt.js";
import recovers from "./recovers.js";
import refusal from "./refusal.js";
import retries from "./retries.js";
import slashCommand from "./slash-command.js";
import state from "./state.js";
import stopReason from "./stop-reason.js";
import streaming from "./streaming.js";
import textIntact from "./text-intact.js";
import usage from "./usage.js";
import whileBusy from "./while-busy.js";

export const turnRules = [
  completes,
  stopReason,
  empty,
  lateOutput,
  backToBack,
  queued,
  textIntact,
  reasoning,
  echo,
  ownText,
  streaming,
  fillers,
  promptContent,
  linkReachesModel,
  maxTokens,
  refusal,
  modelError,
  retries,
  maxRequests,
  recovers,
  plan,
  planUpdate,
  usage,
  compaction,
  slashCommand,
  commandNames,
  receipt,
  messageId,
  notInserted,
  whileBusy,
  idempotency,
  state,
  backgroundField,
];
