import { defineRule } from "../../judge/engine/rule.js";
import { DESKTOP_GUIDE } from "../../protocol/sources.js";
import general from "../capability/terminal.js";

export default defineRule({
  ...general,
  id: "desktop/no-terminal",
  summary: "No terminal/* request is sent, since Desktop offers no terminal",
  source: DESKTOP_GUIDE,
  keyword: undefined,
  covers: ["CLIENTCAP-002"],
});
