// What `init` says of each thing that it found out.

import type { ChalkInstance } from "chalk";
import { inWords } from "../drive/asking.js";
import type { Asking } from "../drive/asking-search.js";
import type { FirstTurn } from "../features/init/try-agent.js";
import type { Step } from "../judge/diagnosis/diagnosis.js";
import { findTool, SIGNS, type ToolKind } from "../model/tools/kinds.js";
import { versionOf } from "../protocol/handshake.js";
import { hasNewHome } from "../run/model-choice.js";
import { clip, counted, inert, listed, show } from "../support/text.js";
import { howToName, misnamed } from "../support/tool-advice.js";

const LABELS = {
  protocol: "ACP",
  login: "Login",
  session: "Session",
  model: "Model",
  tools: "Tools",
  asking: "Permission",
};
const COLOURS = { ok: "green", note: "cyan", stop: "red" } as const;
const NO_MODEL =
  "It answered with no model. So how it passes on a model's endings and errors cannot be checked, nor its requests to a model, and a cancel may race with the turn's end.";
const NOT_RUN =
  'The harmless tool that its model called did not run, so what follows a tool cannot be checked. --trace-dir keeps what the agent answered, and "modelTools" can add arguments that the tool needs.';
const KINDS: ToolKind[] = ["shell", "read", "write", "edit", "plan"];

const row = (mark: keyof typeof COLOURS, step: keyof typeof LABELS, text: string, paint: ChalkInstance): string =>
  `  ${paint[COLOURS[mark]](mark.padEnd(4))}  ${LABELS[step].padEnd(10)}  ${inert(text)}`;

export function firstTurnLines(
  { agent, options, agentFacts, dummies, obstacle }: FirstTurn,
  paint: ChalkInstance,
): string[] {
  const { initializeResult, session, dialect } = agentFacts;
  const login = options.authMethod ? `by the method ${show(options.authMethod)}` : "none is needed";
  const passed: [Step, unknown, string][] = [
    [
      "protocol",
      initializeResult,
      `${agent ? `${agent.name} ${agent.version}`.trim() : "the agent"} speaks protocol v${initializeResult && versionOf(initializeResult)}`,
    ],
    ["session", session, hasNewHome(options) ? "opens, in a new HOME" : "opens, in your own HOME"],
    ["login", !obstacle || (session && options.authMethod), login],
    ["model", !obstacle && !agentFacts.hasNoModel, `reaches the scripted model, in the dialect ${dialect}`],
  ];
  const lines = passed
    .filter(([step, isSeen]) => isSeen && step !== obstacle?.step)
    .map(([step, , text]) => row("ok", step, text, paint));
  const notes = [
    ...(dummies.changes.length > 0 && agentFacts.tools
      ? [`Each run gives it ${listed(dummies.changes)}, once it has shown that it needs that.`]
      : []),
    ...(agentFacts.hasNoModel && !obstacle ? [NO_MODEL] : []),
  ];
  lines.push(...notes.map((note) => row("note", "model", note, paint)));
  if (!obstacle) return lines;
  const next = obstacle.next ? ["", `${paint.bold("Next")}  ${inert(obstacle.next)}`] : [];
  return [...lines, row("stop", obstacle.step, obstacle.saw, paint), ...next];
}

export function toolLines(
  { options: { modelTools = {} }, agentFacts: { tools = [] } }: FirstTurn,
  paint: ChalkInstance,
): string[] {
  if (tools.length === 0) return [row("note", "tools", "it offers its model none, so no tool is checked", paint)];
  const names = tools.map(({ name }) => name);
  const found = KINDS.flatMap((kind) => {
    const tool = findTool(kind, tools, modelTools);
    return tool ? `${kind}: ${clip(tool.name, 60)}` : [];
  });
  const lacking = KINDS.filter((kind) => !findTool(kind, tools, modelTools));
  const notes = lacking.flatMap((kind) => {
    const named = modelTools[kind]?.name;
    return named === undefined ? [] : misnamed(kind, named, names);
  });
  const unnamed = lacking.filter((kind) => (kind === "shell" || kind === "write") && !modelTools[kind]?.name);
  // With no tool left over, there is none that the guess can have missed.
  const advice = tools.length > found.length ? ` ${howToName(unnamed, names)}` : "";
  if (unnamed.length > 0) notes.push(`No ${unnamed.join(" or ")} tool was found.${advice}`);
  const known = (Object.keys(SIGNS) as ToolKind[]).map((kind) => findTool(kind, tools, modelTools)?.name);
  const others = names.filter((name) => !known.includes(name)).map((name) => clip(name, 60));
  if (others.length > 0 && unnamed.length === 0)
    notes.push(`Not recognised as any of those: ${listed(others)}. A scenario file can call any tool.`);
  return [
    ...(found.length > 0 ? [row("ok", "tools", found.join(", "), paint)] : []),
    ...notes.map((note) => row("note", "tools", note, paint)),
  ];
}

export function askingLines(asking: Asking, paint: ChalkInstance): string[] {
  return [askingLine(asking, paint), ...(asking.hasRun ? [] : [row("note", "tools", NOT_RUN, paint)])];
}

function askingLine({ setting, tried, wasHeldBack }: Asking, paint: ChalkInstance): string {
  if (!setting) {
    const where = tried > 1 ? ` in any of the ${counted(tried, "setting")} tried` : "";
    const untried = wasHeldBack ? "No mode or option was tried, since it may store them in your own HOME. " : "";
    const advice = 'If you know what makes it ask, give that with --mode, --set or --env, or as a "home" file';
    return row(
      "note",
      "asking",
      `It did not ask${where}, so its permission requests cannot be checked. ${untried}${advice}.`,
      paint,
    );
  }
  return row("ok", "asking", `asks ${inWords(setting) || "before it runs a tool"}`, paint);
}
