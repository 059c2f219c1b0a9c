import { defineRule } from "../../judge/rule.js";

export default defineRule({
  id: "expect/met",
  severity: "error",
  summary: "The assertions in your own scenarios hold",
  fix: "Change the agent, or the assertion if that is what is wrong.",
  unexercised: "no scenario of yours ran to its end",
  create: ({ report, pass, conversation: { header } }) => {
    let wasSkipped = false;
    return {
      observation(event) {
        if (event.event === "unmet")
          report({ subject: header?.scenario ?? "assertion", message: `An assertion failed: ${event.message}` });
        if (event.event === "skip" || event.event === "retry") wasSkipped = event.event === "skip";
        if (event.event === "end" && header?.own && !event.interrupted && !wasSkipped) pass();
      },
    };
  },
});
