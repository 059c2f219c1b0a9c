import { defineRule } from "../../judge/engine/rule.js";
import { DESKTOP_REPORTS } from "../../protocol/sources.js";
import general, { watchingOutput } from "../tool/command-output.js";

export default defineRule({
  ...general,
  id: "desktop/command-output",
  fix: "Put the output in the content or rawOutput of a tool_call_update, or in its _meta.terminal_output.",
  protocolVersion: undefined,
  inV2: {
    fix: "Send the output in a terminal_update or terminal_output_chunk, or in the content of a tool_call_update.",
  },
  source: DESKTOP_REPORTS.terminalOutput,
  create: watchingOutput("Desktop"),
});
