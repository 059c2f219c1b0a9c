import { defineRule, type Rule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { showsMetaOutput } from "../../session/client-work.js";
import { permissionWithheld, succeeded } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { type Damage, fateOfOutput } from "../../support/damage.js";
import { asString, dig, objectsAt, stringsIn } from "../../support/json.js";
import { clip } from "../../support/text.js";
import { damaged, damageIn } from "../damaged.js";
import { isOtherClient } from "../desktop/only.js";
import { outputOf } from "../explanations.js";
import { inV1 } from "../helpers.js";

const OUTPUT_KEPT = 16_000;

/** The client may have been shown the output in several forms, of which one must be whole. */
function damageToOutput({ effects, transcript }: Turn, shown: string): Damage | undefined {
  const items = transcript.items.flatMap(({ type, text }) => (type === "tool_call" || type === "terminal" ? text : []));
  return effects
    .filter(({ name }) => effects.some((effect) => effect.name === name && effect.state === "present"))
    .flatMap(({ prints }) => (prints && damageIn(prints, [...items, shown].join("\n"), fateOfOutput)) || [])
    .at(0);
}

export function watchingOutput(who: string): Rule["create"] {
  return ({ report, pass }) => {
    const [shown, inMeta] = [new Map<Turn, string>(), new Map<Turn, string>()];
    const inClientTerminal = new WeakSet<Turn>();
    const add = (texts: Map<Turn, string>, turn: Turn, value: unknown): unknown =>
      texts.set(turn, clip((texts.get(turn) ?? "") + stringsIn(value).join(""), OUTPUT_KEPT));
    return {
      toolCall({ body, turn }) {
        if (!turn || turn.effects.length === 0) return;
        const { connection } = turn;
        add(shown, turn, [
          body.content,
          body.rawOutput,
          showsMetaOutput(connection) && dig(body, "_meta", "terminal_output", "data"),
        ]);
        if (objectsAt(body, "content").some(({ terminalId }) => connection.clientTerminals.has(asString(terminalId))))
          inClientTerminal.add(turn);
        add(inMeta, turn, body._meta);
      },
      terminal({ data = "", turn }) {
        if (turn && turn.effects.length > 0)
          add(shown, turn, Buffer.from(data.slice(0, OUTPUT_KEPT * 2), "base64").toString());
      },
      turn(turn) {
        // What a subagent's command printed is for the subagent.
        if (turn.childCalls.length > 0) return;
        // Long output may be cut for the client.
        const printing = turn.effects.filter(({ output, state, printed }) => output && state === "present" && !printed);
        const effect = printing.find(({ output = "" }) => !shown.get(turn)?.includes(output)) ?? printing[0];
        if (!effect?.output || !succeeded(turn) || permissionWithheld(turn)) return;
        if (inClientTerminal.has(turn)) return pass();
        const isShown = shown.get(turn)?.includes(effect.output);
        const damage = isShown && !turn.garbled ? damageToOutput(turn, shown.get(turn) ?? "") : undefined;
        if (damage)
          report({
            subject: "damaged",
            ...damaged("A command's output reached the client", damage),
            harm: "The user reads something other than what a command printed.",
            // It may be meant as a preview.
            severity: damage.kind === "cut" ? "note" : undefined,
            evidence: [turn.toolCalls[0]?.endedAt ?? turn.toolCalls[0]?.at, effect.at],
          });
        else if (isShown) pass();
        else if (inMeta.get(turn)?.includes(effect.output)) {
          report({
            subject: "meta",
            severity: "note",
            message: `A command's output came only under a _meta key that ${inV1(turn, `${who} is not known to`) ?? "a client need not"} read.`,
            evidence: [turn.toolCalls[0]?.at],
          });
        } else
          report({
            subject: "output",
            message: `A command ${effect.exitCode ? "failed" : "ran"}, but what it printed${effect.exitCode ? " on stderr" : ""} is in no tool-call update, so the user cannot see it.`,
            evidence: [turn.toolCalls[0]?.at, turn.endedAt, effect.at],
            cause: outputOf(turn),
          });
      },
    };
  };
}

export default defineRule({
  id: "tool/command-output",
  severity: "warning",
  summary: "A command's output reaches the client",
  harm: "The user cannot see what a command printed.",
  rank: "misleading",
  fix: "Put the output in the content or rawOutput of a tool_call_update, or show the client's terminal in the call.",
  protocolVersion: 1,
  source: spec("tool-calls#content"),
  isFor: isOtherClient,
  twin: "a command's output is not shown",
  unexercised: "no output of a command of the harness could be looked for in a turn that ended well",
  create: watchingOutput("the client"),
});
