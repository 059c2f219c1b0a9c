import heldPrompt from "./held-prompt.js";
import idle from "./idle.js";
import lateUpdate from "./late-update.js";
import latency from "./latency.js";
import modelRequestAborted from "./model-request-aborted.js";
import nextTurn from "./next-turn.js";
import noNewWork from "./no-new-work.js";
import otherSession from "./other-session.js";
import stopReason from "./stop-reason.js";
import toolProcessStopped from "./tool-process-stopped.js";

export const cancelRules = [
  stopReason,
  latency,
  lateUpdate,
  modelRequestAborted,
  toolProcessStopped,
  noNewWork,
  nextTurn,
  idle,
  otherSession,
  heldPrompt,
];
