import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { citedIn } from "../citations.js";
import { IsLive } from "../links.js";
import { placeOf } from "../route.js";
import { Text } from "../text.js";
import { ChatPane } from "./chat-pane.js";
import { Switch } from "./controls.js";
import { BeginDialog, PlayDialog, SaveDialog } from "./dialogs.js";
import { LanesPane } from "./lanes-pane.js";
import { type Live, serverOf, TheServer, useLive } from "./live.js";
import { ModelPane } from "./model-pane.js";
import { StderrPane } from "./stderr-pane.js";
import { type DialogName, TopBar } from "./top-bar.js";
import { Verdicts } from "./verdicts.js";

const DIALOGS = { save: SaveDialog, play: PlayDialog, begin: BeginDialog };
const LOST = "acp-check has ended, or cannot be reached. The page keeps what it had.";

function showFinding(id: string): void {
  const finding = document.getElementById(id);
  for (let fold = finding?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  finding?.focus();
}

function Sides({ live }: { live: Live }): JSX.Element {
  const { talk, judged, stderr } = live;
  const [tab, setTab] = useState<"lanes" | "model" | "stderr">("lanes");
  const [session, setSession] = useState<string>();
  const [wanted, setWanted] = useState<{ event: number }>();
  const citations = useMemo(() => citedIn([...judged.findings, ...judged.earlier], 0), [judged]);
  const waiting = talk.requests.filter(({ isWaiting }) => isWaiting);
  useLayoutEffect(() => {
    if (waiting.length > 0) setTab("model");
  }, [waiting.at(-1)?.number]);
  const locate = (event: number): void => {
    setTab("lanes");
    setWanted({ event });
  };
  // The viewer's components link by the address, which here must go on naming only the page.
  const follow = (click: MouseEvent): void => {
    const id = (click.target as Element).closest("a[href^='#']")?.getAttribute("href")?.slice(1);
    if (id === undefined) return;
    click.preventDefault();
    const event = placeOf(id)?.event;
    if (event === undefined) showFinding(id);
    else locate(event);
  };
  const counted = (name: string, count: number, noun: string): JSX.Element => (
    <>
      {name} {count > 0 && <span class={`count ${noun}`}>{`${count} ${noun}`}</span>}
    </>
  );
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a link's click comes from the keyboard too.
    <main onClick={follow}>
      <ChatPane live={live} citations={citations} onLocate={locate} onSession={setSession} />
      <section
        class="side"
        aria-label="Behind the chat"
        data-replying={(tab === "model" && waiting.length > 0) || undefined}
      >
        <div class="tabs">
          <Switch<typeof tab>
            label="Show"
            class="tabbed"
            value={tab}
            choices={[
              ["lanes", "Lanes"],
              ["model", counted("Model", waiting.length, "waiting")],
              ["stderr", counted("stderr", stderr.length, stderr.length === 1 ? "line" : "lines")],
            ]}
            onChange={setTab}
          />
        </div>
        <LanesPane live={live} citations={citations} wanted={wanted} isHidden={tab !== "lanes"} />
        <ModelPane live={live} session={session} isHidden={tab !== "model"} />
        {tab === "stderr" && <StderrPane lines={stderr} processes={talk.process} />}
        <Verdicts judged={judged} talk={talk} />
      </section>
    </main>
  );
}

export function App(): JSX.Element {
  const [viewed, setViewed] = useState(0);
  const { live, isLost } = useLive(viewed);
  const [trouble, setTrouble] = useState<string>();
  const [dialog, setDialog] = useState<DialogName>();
  const shown = live?.talk.conversation ?? viewed;
  const server = useMemo(() => serverOf(shown, setTrouble), [shown]);
  useLayoutEffect(() => setViewed(live?.bench.current ?? 0), [live?.bench.current]);
  if (!live) return <p class="empty">{isLost ? LOST : "Loading…"}</p>;
  const OpenDialog = dialog && DIALOGS[dialog];
  const notices = [isLost ? LOST : trouble, ...live.talk.notices].filter((notice) => notice !== undefined);
  return (
    <TheServer.Provider value={server}>
      <IsLive.Provider value={true}>
        <TopBar live={live} onView={setViewed} onOpen={setDialog} />
        <div role="alert" class="notices">
          {notices.map((notice) => (
            <p key={notice} class="notice">
              <Text>{notice}</Text>
            </p>
          ))}
          {live.talk.lastWords.length > 0 && (
            <pre class="notice last-words">
              <Text>{live.talk.lastWords.join("\n")}</Text>
            </pre>
          )}
        </div>
        <Sides key={live.epoch} live={live} />
        {OpenDialog && <OpenDialog live={live} trouble={trouble} onClose={() => setDialog(undefined)} />}
      </IsLive.Provider>
    </TheServer.Provider>
  );
}
