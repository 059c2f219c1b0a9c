// Picks from each rule's cases the events that `acp-check explain` shows. The build calls it.

import { TraceJudge } from "../../src/judge/engine/trace-judge.js";
import { ARROWS } from "../../src/report/summary.js";
import { clip } from "../../src/support/text.js";
import { eventsOf } from "../support/traces.js";
import { CASES } from "./cases.js";
import { REQUEST_CASES } from "./provider-requests.js";

const MOST_EVENTS = 4;
const LONGEST_LINE = 600;

/** A trace holds only the outline of what the agent sent its model. */
function outlineOf({ outline }) {
  const partOf = ({ kind, id, marks = [] }) => [kind, id ?? [], marks].flat().join(" ");
  const messages = outline?.messages?.map(({ role, parts }) => `${role}: ${parts.map(partOf).join(", ")}`);
  return messages ? `, for ${outline.model} [${messages.join("; ")}]` : "";
}

/** Each event as a line, with a kind by which to find its like in another trace, and the rule's first finding. */
function played(rule, steps, header) {
  const judge = new TraceJudge("example", header, [rule], {});
  const events = eventsOf(steps).map((event, place) => {
    judge.push(event);
    const { from, text } = judge.here();
    const words = event.line ?? (event.event === "model-request" ? text + outlineOf(event) : text);
    const kind = event.event ?? text.replace(/^error of/, "result of").match(/^(result of \S+|\S*update +\S+|\S*)/)[0];
    return { place, line: `${ARROWS[from]} ${clip(words, LONGEST_LINE)}`, kind: `${from} ${kind}` };
  });
  judge.finish();
  return { events, finding: judge.result().byRule[0].findings[0] };
}

const linesOf = (events) => [...new Set(events)].sort((a, b) => a.place - b.place).map(({ line }) => line);
const onlyIn = (events, others) => events.filter(({ line }) => !others.some((other) => other.line === line));

/** The events that the finding cites, and their like in the passing trace. Where those do not differ, what does. */
function exampleOf(rule, { passes, fails, header }) {
  const { events: wrong, finding } = played(rule, Object.values(fails)[0], header);
  const { events: right } = played(rule, passes, header);
  const cited = finding.evidence.map(({ event }) => wrong[event - 1]).slice(-MOST_EVENTS);
  const likes = cited.flatMap(({ kind, place }) => {
    const distance = (event) => Math.abs(event.place - place);
    return right.filter((event) => event.kind === kind).sort((a, b) => distance(a) - distance(b))[0] ?? [];
  });
  const isTelling = onlyIn(likes, cited).length > 0;
  const [moreWrong, moreRight] = isTelling ? [[], []] : [onlyIn(wrong, right), onlyIn(right, wrong)];
  const shownRight = [...likes, ...moreRight.slice(0, MOST_EVENTS)];
  const wrongLines = linesOf([...cited, ...moreWrong.slice(0, 2)]);
  const rightLines = linesOf(shownRight.length > 0 ? shownRight : right.slice(-2));
  // Some faults are in no message, but in a time or on the disk.
  const isSame = String(wrongLines) === String(rightLines);
  return { wrong: [...wrongLines, finding.message], right: isSame ? [`${rule.summary}.`] : rightLines };
}

/** The provider's rules are tested on whole requests. */
function exampleOfRequest({ dialect, wrong, right, judged }) {
  const lineOf = (body) => `model request (${dialect}) ${clip(JSON.stringify(body), LONGEST_LINE)}`;
  return { wrong: [lineOf(wrong), judged(wrong).findings[0].message], right: [lineOf(right)] };
}

/** A change shows in no event, but against a file. */
const OF_SNAPSHOT = {
  wrong: ["- kind: execute", "+ kind: other", "The agent differs from the snapshot in the conversation tool/allow."],
  right: ["kind: execute, in the snapshot and in the run"],
};

export const examples = () =>
  Object.fromEntries([
    ...[...CASES].map(([rule, cases]) => [rule.id, exampleOf(rule, cases)]),
    ...[...REQUEST_CASES].map(([id, cases]) => [id, exampleOfRequest(cases)]),
    ["snapshot/changed", OF_SNAPSHOT],
  ]);
