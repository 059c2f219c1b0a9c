import { defineRule, type RuleContext, type Violation } from "../../judge/engine/rule.js";
import { currentModeIn } from "../../protocol/accessors.js";
import { SETTING_METHODS } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { lastPartOf } from "../../session/tool-effects.js";
import {
  enteredReadOnlyMode,
  isInReadOnlyMode,
  optionsChanged,
  permissionWithheld,
  succeeded,
} from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { groupBy } from "../../support/lists.js";
import { show } from "../../support/text.js";
import { withOwnNamesAs } from "../../trace/marks.js";
import { type Aspects, differs, seenByModel, seenOutside } from "./aspects.js";
import {
  changedFile,
  claimsNeverToAsk,
  claimsToAskFirst,
  claimsToChangeNothing,
  couldShowMode,
} from "./mode-claims.js";

/** What differs between so many plain turns is no setting's doing. */
const CONTROLS = 2;
const SAME = "the client, the model and the disk saw the same as";
const IGNORED_MODE = "a mode that is not applied";
const PLAN_FILE = /plan|\.md$/i;

const wasLetWork = (turn: Turn): boolean =>
  succeeded(turn) && !permissionWithheld(turn) && turn.modelCalls.length > 0 && turn.effects.length > 0;

const isSetLike = (turn: Turn, plain: Turn): boolean =>
  !turn.connection.flags &&
  turn.mode === plain.mode &&
  turn.modelOption === plain.modelOption &&
  optionsChanged(turn, plain).length === 0;

/** The fault that it is if `tried` went just as `plain` did. Nothing if the turn could not have shown the setting. */
function faultOfIdleSetting(tried: Turn, plain: Turn): Violation | undefined {
  const { mode, choices, connection } = tried;
  if (connection.flags)
    return {
      subject: "flags",
      situation: connection.flags.join(" "),
      message: `With ${show(connection.flags.join(" "))} added to its command, ${SAME} without.`,
      harm: "The user starts the agent with a flag, and it is ignored.",
      fix: 'Apply the command line to ACP sessions too. If the flag is not meant to show in a turn that changes a file and runs a command, take it out of "flags".',
    };
  if (mode !== plain.mode) {
    if (!couldShowMode(tried, plain)) return undefined;
    return {
      subject: "does-nothing",
      origin: IGNORED_MODE,
      situation: mode,
      message: `In the mode ${show(mode)}, ${SAME} in ${show(plain.mode)}: the same tools were offered, asked about and run.`,
      harm: "The user picks a mode, and nothing changes.",
      rank: isInReadOnlyMode(tried) ? "unsafe" : undefined,
      fix: "Read the session's mode in each turn, where you choose the model's tools and instructions and where you decide whether to ask. Offer no mode that you do not apply.",
    };
  }
  const [id, another] = optionsChanged(tried, plain);
  // An option may be about tools.
  const wasThorough = plain.toolCalls.length > 0 || plain.modelCalls[0]?.toolsOffered === 0;
  if (id === undefined || another !== undefined || !wasThorough) return undefined;
  return {
    subject: "option",
    situation: `${id}=${choices[id]}`,
    severity: "note",
    message: `With the option ${show(id)} set to ${show(choices[id])}, ${SAME} with ${show(plain.choices[id])}.`,
    harm: "The user may change an option to no effect.",
    fix: "If the option should bear on such a turn, read it from the session in each turn.",
  };
}

/** A mode such as plan must change no file, and must let go once it is left. */
function judgeReadOnly({ report, pass }: RuleContext, turn: Turn): void {
  const { earlier, mode, permissions, at, endedAt } = turn;
  const changed = changedFile(turn);
  const wasAsked = permissions.length > 0;
  if (changed && isInReadOnlyMode(turn) && !PLAN_FILE.test(lastPartOf(changed.name)))
    if (!wasAsked || !claimsToAskFirst(turn))
      report({
        subject: "no-effect",
        mayFollow: [IGNORED_MODE],
        situation: mode,
        // An author may leave the last word to the user, or to the model's instructions.
        severity: !wasAsked && claimsToChangeNothing(turn) ? "warning" : "note",
        message: `In the mode ${show(mode)}, the model's call changed a file, ${wasAsked ? "once the user had allowed it" : "with no permission request"}.`,
        harm: "Files change in a mode that the user may take to be read-only.",
        rank: "unsafe",
        fix: "If the mode is meant to change nothing, take the tools that write out of the request, or refuse their calls.",
        evidence: [at, permissions[0]?.answeredAt, changed.at],
      });
  const before = earlier?.earlier;
  if (!earlier || !before || !enteredReadOnlyMode(earlier) || before.mode !== mode) return;
  if (!wasLetWork(before) || !changedFile(before) || !wasLetWork(turn)) return;
  const told = turn.modelCalls.at(-1)?.toolResult;
  if (changed) pass();
  else
    report({
      subject: "not-left",
      message: `A file could be changed in the mode ${show(mode)}, but no longer after a turn in ${show(earlier.mode)} and a change back.${told ? ` The model was told ${show(told, 200)}.` : ""}`,
      harm: "The user leaves a read-only mode, and the agent still cannot change files.",
      evidence: [before.at, earlier.at, at, endedAt],
    });
}

export default defineRule({
  id: "config/mode-applies",
  severity: "warning",
  summary:
    "Each mode, option and list of `flags` makes a difference, and a mode such as plan changes no file until it is left",
  harm: "The user chooses a setting, and the agent does not follow it.",
  rank: "broken",
  fix: "Read the mode from the session in each turn. Do not build it into tools or a prompt that outlive the turn.",
  source: spec("session-modes"),
  explains: ["tool/write-works", "tool/file-change", "permission/allowed-runs"],
  needsModel: true,
  unexercised: "no prompt was sent twice with no setting, and then with one",
  create(context) {
    const { report, pass, notExercised } = context;
    const seen = new Map<Turn, Aspects>();
    const sideCalls = new Map<Turn, number>();
    /** Turns during which a setting changed, as the mode may once a plan is accepted. */
    const switched = new Set<Turn>();
    const aspectsOf = (turn: Turn): Aspects =>
      new Map([...(seen.get(turn) ?? []), ...seenOutside(turn, sideCalls.get(turn))]);

    function compare(turns: Turn[]): void {
      const controls = turns.slice(0, CONTROLS);
      const plain = controls[CONTROLS - 1];
      if (!plain || !controls.every((turn) => isSetLike(turn, plain))) return;
      for (const tried of turns.slice(CONTROLS)) {
        const { mode, modelOption, connection, permissions, at, endedAt } = tried;
        const isOtherModel = !connection.flags && mode === plain.mode && modelOption !== plain.modelOption;
        if (isSetLike(tried, plain) || isOtherModel) continue;
        const hasEffect = differs(aspectsOf(tried), controls.map(aspectsOf));
        const fault = faultOfIdleSetting(tried, plain);
        if (hasEffect === undefined)
          notExercised("two plain turns differ too much for a setting's effect to stand out");
        else if (!hasEffect && !fault) notExercised("a setting may be about something that the turn did not do");
        else if (!hasEffect && fault)
          report({ ...fault, evidence: [plain.at, at, permissions[0]?.at, endedAt], cause: [at] });
        else if (mode !== plain.mode && permissions.length > 0 && claimsNeverToAsk(tried))
          report({
            subject: "still-asks",
            situation: mode,
            severity: "note",
            message: `The mode ${show(mode)} seems to say that it never asks, but the agent asked permission in it.`,
            fix: "Read the session's mode where you decide whether to ask, or say in its description when it still asks.",
            evidence: [at, permissions[0]?.at],
          });
        else pass(fault?.situation ?? mode);
      }
    }

    return {
      modelRequest(request) {
        // Older traces have no digests, and so would hide a difference.
        if (request.turn && request.parameters) seen.set(request.turn, seenByModel(request));
        const latest = context.conversation.turns.at(-1);
        if (!request.turn && latest && !latest.ending) sideCalls.set(latest, (sideCalls.get(latest) ?? 0) + 1);
      },
      update({ kind, body, turn }) {
        const mode =
          kind === "current_mode_update" || kind === "config_option_update" ? currentModeIn(body) : undefined;
        if (turn && mode !== undefined && mode !== turn.mode) switched.add(turn);
      },
      request: ({ method, during }) => during && SETTING_METHODS.includes(method) && switched.add(during),
      turn: (turn) => switched.has(turn) || judgeReadOnly(context, turn),
      end({ turns }) {
        const whole = turns.filter((turn) => seen.has(turn) && succeeded(turn) && !turn.garbled && !switched.has(turn));
        for (const alike of groupBy(whole, ({ prompt }) => withOwnNamesAs(prompt, "")).values()) compare(alike);
      },
    };
  },
});
