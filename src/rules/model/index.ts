import attachments from "./attachments.js";
import cache from "./cache.js";
import chosen from "./chosen.js";
import fullContext from "./full-context.js";
import history from "./history.js";
import isolation from "./isolation.js";
import prompt from "./prompt.js";
import systemPrompt from "./system-prompt.js";
import textIntact from "./text-intact.js";
import toolResults from "./tool-results.js";

export const modelRules = [
  prompt,
  attachments,
  history,
  fullContext,
  cache,
  isolation,
  systemPrompt,
  chosen,
  toolResults,
  textIntact,
];
