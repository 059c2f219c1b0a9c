import { defineRule } from "../../judge/engine/rule.js";
import { DESKTOP_GUIDE } from "../../protocol/sources.js";
import general from "../tool/command-runs.js";

export default defineRule({
  ...general,
  id: "desktop/command-runs",
  summary: "A command runs though the client offers no terminal",
  protocolVersion: undefined,
  inV2: { fix: "Run the command in a child process of your own. No client runs commands in v2." },
  source: DESKTOP_GUIDE,
});
