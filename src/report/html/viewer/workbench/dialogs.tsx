// Saving a test, and choosing a scenario to play.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Text } from "../text.js";
import { Dialog, LongText, submitting, takeFocus } from "./controls.js";
import type { Playable, Saved } from "./data.js";
import { type Live, useServer } from "./live.js";

interface DialogProps {
  live: Live;
  trouble: string | undefined;
  onClose(): void;
}

export function SaveDialog({ live: { talk, bench, judged }, trouble, onClose }: DialogProps): JSX.Element {
  const server = useServer();
  const [saved, setSaved] = useState<Saved>();
  const [isSaving, setSaving] = useState(false);
  // A trial puts another conversation on the page meanwhile.
  const [savable] = useState(talk.savable);
  const [wrong] = useState(new Set(judged.turns.flatMap(({ number, tone }) => (tone === "fail" ? number : []))));
  const save = async (form: HTMLFormElement): Promise<void> => {
    if (isSaving) return;
    const data = new FormData(form);
    const chosen = { name: data.get("name"), turns: data.getAll("turn").map(Number), isTried: data.has("trial") };
    setSaving(true);
    setSaved(await server.act<Saved>("save", chosen));
    setSaving(false);
  };
  const play = (scenario: string): void => {
    onClose();
    void server.act("play", { scenario });
  };
  return (
    <Dialog title="Save as test" onClose={onClose}>
      {saved ? (
        <>
          <p role="status">
            {saved.hasPassed && "It passed its trial. "}Saved as <code>{saved.file}</code>. In CI, run:
          </p>
          <LongText text={saved.command} />
          {saved.remarks.map((remark) => (
            <p key={remark} class="notice">
              <Text>{remark}</Text>
            </p>
          ))}
          <p>
            <button type="button" class="primary" ref={takeFocus} onClick={() => play(saved.id)}>
              Play it now
            </button>
          </p>
          <LongText text={saved.text} />
        </>
      ) : savable.length === 0 ? (
        <p>A test is made of turns that have ended, and this chat has none yet.</p>
      ) : (
        <form onSubmit={submitting(save)}>
          <p class="dim">
            Your prompts, answers and replies go into a new scenario file in <code>{bench.saveFolder}</code>, which
            expects what the agent did.
          </p>
          <div class="fields">
            <label>
              <span class="field-name">Name</span>
              <input name="name" required />
            </label>
          </div>
          {savable.map(({ number, prompt, isEarlier }) => (
            <label key={number} class="line">
              <input
                type="checkbox"
                name="turn"
                value={number}
                defaultChecked={!isEarlier && (savable.length === 1 || !wrong.has(number))}
              />{" "}
              Turn {number}: <Text>{prompt}</Text>{" "}
              <span class="dim">
                {wrong.has(number) && "(it ended wrongly) "}
                {isEarlier && "(before the last Reload)"}
              </span>
            </label>
          ))}
          {bench.model !== "real" && (
            <label class="line trial dim">
              <input type="checkbox" name="trial" defaultChecked /> First play it once in a new process, which runs its
              tools again, and expect only what repeats
            </label>
          )}
          {trouble && (
            <p class="notice" role="alert">
              <Text>{trouble}</Text>
            </p>
          )}
          <p>
            <button type="submit" class="primary" aria-disabled={isSaving}>
              {isSaving ? "Playing it once…" : "Save"}
            </button>
          </p>
        </form>
      )}
    </Dialog>
  );
}

export function PlayDialog({ live: { scenarios }, onClose }: DialogProps): JSX.Element {
  const server = useServer();
  const [query, setQuery] = useState("");
  const matching = scenarios.filter(({ id, summary }) =>
    `${id} ${summary}`.toLowerCase().includes(query.trim().toLowerCase()),
  );
  const play = (scenario: Playable | undefined): void => {
    if (!scenario) return;
    onClose();
    void server.act("play", { scenario: scenario.id });
  };
  return (
    <Dialog title="Play a scenario" onClose={onClose}>
      <form onSubmit={submitting(() => play(matching.find(({ id }) => id === query.trim()) ?? matching[0]))}>
        <p class="dim">
          A finding of a run names its scenario. The chat's agent is ended meanwhile, and “Back to the chat” starts it
          again.
        </p>
        <input
          class="wide"
          aria-label="Find a scenario"
          placeholder="Find a scenario"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </form>
      <ul class="scenarios">
        {matching.map((scenario) => (
          <li key={scenario.id}>
            <button type="button" onClick={() => play(scenario)}>
              <b>{scenario.id}</b> {scenario.isOwn && <span class="tag note">yours</span>}{" "}
              <Text>{scenario.summary}</Text>
              {scenario.cost && <small> {scenario.cost}</small>}
            </button>
          </li>
        ))}
      </ul>
      {matching.length === 0 && <p class="empty">No scenario matches.</p>}
    </Dialog>
  );
}

export function BeginDialog({ live: { bench, talk }, onClose }: DialogProps): JSX.Element {
  const server = useServer();
  const begin = (form: HTMLFormElement): void => {
    onClose();
    void server.act("begin", { client: new FormData(form).get("client") });
  };
  return (
    <Dialog title="New chat" onClose={onClose}>
      <form onSubmit={submitting(begin)}>
        <p class="dim">
          The agent starts afresh, with a new HOME and workspace unless you gave it your own. The chats so far can still
          be read.
        </p>
        {bench.clients.map(({ name, title }) => (
          <label key={name} class="line">
            <input type="radio" name="client" value={name} defaultChecked={name === talk.client.name} /> As {title}
          </label>
        ))}
        <p>
          <button type="submit" class="primary">
            Begin
          </button>
        </p>
      </form>
    </Dialog>
  );
}
