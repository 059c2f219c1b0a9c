import attachments from "./attachments.js";
import chosen from "./chosen.js";
import history from "./history.js";
import isolation from "./isolation.js";
import prompt from "./prompt.js";
import systemPrompt from "./system-prompt.js";
import textIntact from "./text-intact.js";
import toolResults from "./tool-results.js";

export const modelRules = [prompt, attachments, history, isolation, systemPrompt, chosen, toolResults, textIntact];
