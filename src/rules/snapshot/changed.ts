import { defineRule } from "../../judge/engine/rule.js";

export default defineRule({
  id: "snapshot/changed",
  severity: "error",
  summary: "What the agent offers, shows and sends is as its snapshot says",
  harm: "The user gets a change that nobody has accepted.",
  rank: "misleading",
  fix: "If the change is a mistake, mend the agent. If it is meant, accept it with --update-snapshot, and commit the file.",
  unexercised: "the run had no snapshot to compare with",
  comparesSnapshot: true,
  create: () => ({}),
});
