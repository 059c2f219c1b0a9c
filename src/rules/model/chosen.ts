import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { wentToOtherModel } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { show } from "../../support/text.js";

/** A choice that stands for some other, which may be the one in use already. */
const ALIAS = /auto|default|best|latest|recommended/i;

const wordsOf = (name: string): string[] => name.toLowerCase().match(/[a-z]+|\d+/g) ?? [];

/** Whether a choice is plainly the name of a model: all of it, or a short form, with or without its provider. */
function names(choice: string, model: string): boolean {
  const words = wordsOf(
    choice
      .replace(/[[(].*/, "")
      .split("/")
      .at(-1) ?? "",
  );
  return words.length > 0 && words.every((word) => wordsOf(model).includes(word));
}

export default defineRule({
  id: "model/chosen",
  severity: "warning",
  summary: "The model that is asked is the one that the session reports, also after a load or resume",
  harm: "The user gets, and pays for, another model than the one that is shown.",
  rank: "misleading",
  fix: "Read the model from the session for each request. Store the choice with the session, and both report it and use it after a load or resume.",
  source: spec("session-config-options"),
  needsModel: true,
  unexercised: "the model was not asked both before and after another was chosen",
  create({ report, pass, notExercised }) {
    const asked = new Map<number, string>();
    const modelOf = (turn: Turn | undefined): string | undefined => asked.get(turn?.modelCalls[0]?.request ?? -1);
    /** The model that each choice first led to. */
    const models = new Map<string, string>();
    let wasChanged = false;
    return {
      modelRequest: ({ turn, call, model }) => turn?.modelOption !== undefined && asked.set(call.request, model),
      turn(turn) {
        const { modelOption: choice, earlier, afterRestore } = turn;
        if (wentToOtherModel(turn) && !turn.command)
          notExercised("the other model that was chosen is not served by the scripted model");
        const [model, modelBefore, choiceBefore] = [modelOf(turn), modelOf(earlier), earlier?.modelOption];
        if (choice === undefined || !model) return;
        const usual = models.get(choice);
        const evidence = [earlier?.modelCalls[0]?.at, afterRestore?.endedAt, turn.at, turn.modelCalls[0]?.at];
        const isOthers = [...models].some(([other, itsModel]) => other !== choice && itsModel === model);
        if (usual === undefined) models.set(choice, model);
        if (afterRestore && wasChanged && usual) {
          if (usual !== model && isOthers)
            report({
              subject: "after-restore",
              message: `After ${afterRestore.method}, the session reports the model ${show(choice)}, but asks for ${show(model)}.`,
              evidence,
            });
          else if (choice === choiceBefore) pass();
          else
            report({
              subject: "forgotten",
              severity: "note",
              message: `The model ${show(choiceBefore)} was chosen, but after ${afterRestore.method} the session is back on ${show(choice)}.`,
              evidence,
            });
        } else if (modelBefore && choiceBefore !== undefined && choice !== choiceBefore) {
          wasChanged ||= model !== modelBefore;
          if (model !== modelBefore) pass();
          else if (!ALIAS.test(choice) && names(choiceBefore, model) && !names(choice, model))
            report({
              subject: "ignored",
              message: `The model ${show(choice)} was chosen, but the next request still asks for ${show(model)}.`,
              evidence,
            });
          else notExercised("two choices led to one model, for which they may both stand");
        }
      },
    };
  },
});
