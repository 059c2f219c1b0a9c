// What the page is shown of the workbench, and what its actions do.
import { PROFILES } from "../../client/profiles/index.js";
import { CLIENT_NAMES } from "../../client/profiles/names.js";
import type { LiveChat } from "../../features/workbench/live-chat.js";
import { SYSTEM } from "../../machine/system/index.js";
import type { Bench } from "../../report/html/viewer/workbench/data.js";
import { lineFor } from "../../support/text.js";
import type { CheckRun } from "../check-once.js";
import type { Action } from "./actions.js";
import type { Workbench } from "./bench.js";
import type { Library } from "./library.js";
import { repeatTurn, saveTest } from "./save-test.js";
import type { Site } from "./server.js";
import { talkOf } from "./talk.js";

type Doers = {
  [Name in Action["do"]]: (action: Extract<Action, { do: Name }>, chat: () => LiveChat) => unknown;
};

export function siteOf(bench: Workbench, library: Library, { choices, rerun }: CheckRun, fail: Site["fail"]): Site {
  const { redactor, settings } = bench.run;
  const { play, conversations } = bench;
  const { folder } = library;
  const command = lineFor(SYSTEM.name, redactor.words(settings.recipe.command));
  const doers: Doers = {
    reload: ({ conversation }) => bench.reload(conversation),
    begin: ({ client }) => bench.begin(client),
    play: ({ scenario }) => bench.playScenario(scenario),
    repeat: (action) => repeatTurn(bench, action),
    end: ({ conversation }) => bench.named(conversation).end(),
    model({ isByHand, holdsSideCalls }) {
      Object.assign(play, { isByHand, holdsSideCalls });
      for (const { chat } of isByHand ? [] : conversations) chat?.answerAll();
    },
    open: (_, chat) => chat().openSession(),
    prompt: ({ session, text, attachments }, chat) => chat().prompt(session, text, attachments),
    stop: ({ session }, chat) => chat().stop(session),
    release: ({ session }, chat) => chat().release(session),
    choose: ({ session, option, value }, chat) => chat().choose(session, option, value),
    permit: ({ event, option }, chat) => chat().permit(event, option),
    fill: ({ event, answer }, chat) => chat().fillIn(event, answer),
    reply: ({ request, reply }, chat) => chat().reply(request, reply),
    async save(action) {
      const saved = await saveTest(bench, action, { folder, rerun });
      await library.read().catch((error) => saved.remarks.push(String(error.message)));
      return saved;
    },
  };
  const stateOfBench = (): Bench => ({
    command,
    clients: CLIENT_NAMES.map((name) => ({ name, title: PROFILES[name].title })),
    model: settings.scriptedModel ? (play.isByHand ? "hand" : "itself") : "real",
    holdsSideCalls: play.holdsSideCalls,
    conversations: conversations.map(({ title }) => title),
    current: bench.current,
    chat: conversations.findLastIndex(({ chat, isOver }) => chat && !isOver),
    isWatching: choices.watch === true,
    saveFolder: folder,
  });
  return {
    bench,
    fail,
    act: async (action) => (await doers[action.do](action as never, () => bench.chatOf(action.conversation))) ?? {},
    shown(index) {
      const conversation = bench.named(index);
      return {
        view: conversation.view,
        talk: talkOf(conversation, index),
        scenarios: library.playable,
        bench: stateOfBench(),
      };
    },
  };
}
