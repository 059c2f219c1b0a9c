import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { workDone } from "../../session/followed-calls.js";
import { hadOnlySideCalls, isAsConfigured, isInOtherSetting } from "../../session/turn-facts.js";
import type { Conversation, Excerpt, Turn } from "../../session/types.js";
import { ONLY_SIDE_CALLS } from "../../support/side-call-advice.js";
import { clip, listed, show } from "../../support/text.js";
import type { Expectations, Observation } from "../../trace/events.js";

/** It names the expectation, since a report's last lines give a finding's harm and not its message. */
const harmOf = (expectation: string): string => `The agent does not do what ${expectation}.`;

/** For each of the config's expectations that a turn bears on: how it is unmet, or nothing. */
function outcomesOf(
  turn: Turn,
  { tools = {}, permission, modelSees = [] }: Expectations,
  conversation: Conversation,
): (Violation | undefined)[] {
  const { modelCalls } = turn;
  const { toolKinds, at } = (isAsConfigured(turn, conversation) && modelCalls[0]) || {};
  const offers = Object.entries(toolKinds ? tools : {}).map(([kind, isDue]) =>
    toolKinds?.includes(kind) === isDue
      ? undefined
      : {
          subject: `tools: ${kind}`,
          message: `The config expects ${isDue ? "a" : "no"} ${kind} tool, but the model is offered ${isDue ? "none" : "one"}.`,
          fix: `Give ACP sessions the same tools and settings as the agent's other sessions.${isDue ? ' If the tool is there by another name, name it in "modelTools".' : ""}`,
          evidence: [at],
        },
  );
  const texts = (modelCalls.some(({ lacks }) => lacks) && !isInOtherSetting(turn) ? modelSees : []).map(
    (text, index) => {
      const call = modelCalls.find(({ lacks }) => lacks?.includes(index));
      return (
        call && {
          subject: `modelSees: ${show(text, 60)}`,
          message: `The config expects the model to see ${show(text)}, but a request does not hold it.`,
          fix: "Apply the agent's settings and instructions to ACP sessions too: to new ones, and to those that are loaded.",
          evidence: [turn.at, call.at],
        }
      );
    },
  );
  const asking = (permission ? workDone(turn, conversation) : []).map(({ call, isUnasked }) =>
    isUnasked
      ? {
          subject: "permission",
          message: `The config expects the agent to ask first, but ${show(call.name)} ran with no permission request.`,
          fix: "Send session/request_permission before the tool runs, and wait for the answer.",
          evidence: call.evidence,
        }
      : undefined,
  );
  return [...offers, ...texts, ...asking];
}

function faultOf(
  { about, message, sessionId = "" }: Extract<Observation, { event: "unmet" }>,
  { header, connection }: Conversation,
  at: Excerpt,
): Violation {
  const subject = header?.scenario ?? "assertion";
  // Each of a user's scenarios is a test of its own, though all have one fix.
  const origin = `what ${subject} expects`;
  if (about === undefined) {
    const claim = clip(message.replace(/\s+/g, " ").trim(), 80).replace(/\.$/, "");
    return {
      subject,
      origin,
      harm: harmOf(`${subject} asserts: ${claim}`),
      message: `An assertion failed: ${message}`,
    };
  }
  const harm = harmOf(`${subject} expects in ${about}`);
  const turn = connection.sessions.get(sessionId)?.lastTurn;
  const results = [...new Set(turn?.modelCalls.flatMap(({ toolResult }) => (toolResult ? show(toolResult, 200) : [])))];
  const told =
    results.length > 1
      ? `Its rounds of tools gave ${listed(results)}.`
      : results.map((one) => `The last tool's result was ${one}.`)[0];
  const fix = `Change the agent, or the expectation in ${header?.file ?? "the scenario"} if that is what is wrong.`;
  if (turn && hadOnlySideCalls(turn) && !turn.cancel)
    return {
      subject: `${subject} ${about}`,
      origin,
      harm,
      message: `${message} In this turn, ${ONLY_SIDE_CALLS.saw}`,
      fix: `If one of those requests was the turn's, the agent may be right. ${ONLY_SIDE_CALLS.next} Otherwise: ${fix}`,
      evidence: [turn.at, turn.lastSideCall?.at, turn.endedAt],
    };
  return {
    subject: `${subject} ${about}`,
    origin,
    harm,
    message: told ? `${message} ${told}` : message,
    fix,
    evidence: turn ? [turn.at, turn.modelCalls[0]?.at, turn.cancel?.at, turn.endedAt] : [at],
  };
}

export default defineRule({
  id: "expect/met",
  severity: "error",
  summary: 'The assertions in your own scenarios, and what your config\'s "expect" says, hold',
  harm: "The agent does not do what you said that its user relies on.",
  rank: "broken",
  fix: "Change the agent, or the assertion if that is what is wrong.",
  explains: ["permission/asked", "tool/offered"],
  unexercised: 'no scenario of yours ran to its end, and no turn showed anything that the config\'s "expect" names',
  create: ({ report, pass, here, conversation }) => {
    const { header } = conversation;
    let wasSkipped = false;
    return {
      observation(event) {
        if (event.event === "unmet") report(faultOf(event, conversation, here()));
        if (event.event === "skip" || event.event === "retry") wasSkipped = event.event === "skip";
        if (event.event === "end" && header?.own && !event.interrupted && !wasSkipped) pass();
      },
      turn(turn) {
        for (const fault of header?.expect ? outcomesOf(turn, header.expect, conversation) : []) {
          if (fault) report({ ...fault, harm: harmOf(`the config expects in ${fault.subject}`) });
          else pass();
        }
      },
    };
  },
});
