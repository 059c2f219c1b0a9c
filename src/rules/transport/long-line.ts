import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { NO_REPLY } from "../explanations.js";
import { expectReply } from "../helpers.js";

const LONG = 1_000_000;

export default defineRule({
  id: "transport/long-line",
  severity: "error",
  summary: "A request of 1 MB is answered",
  harm: "A prompt with an image or a large file hangs or kills the agent.",
  rank: "broken",
  fix: "Raise or remove the limit on line length in the reader of stdin. Prompts with images are far longer than 64 KiB.",
  source: spec("transports#stdio"),
  explains: NO_REPLY,
  unexercised: "no long line could be judged",
  create: (context) => ({
    settled: (request) => request.length >= LONG && expectReply(context, request, "1-mb", "A request of 1 MB"),
  }),
});
