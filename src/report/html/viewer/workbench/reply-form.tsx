// The model's answer to a request that waits.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { CallForm, callsIn } from "./call-form.js";
import { submitting } from "./controls.js";
import type { WholeRequest } from "./data.js";
import { dropDraft, useDraft, useFormDraft } from "./drafts.js";
import { useServer } from "./live.js";

const USUAL_WORDS = "This is the answer of the scripted model.";

const ENDINGS: Record<string, { end?: string; fail?: string | number; hold?: string }> = {
  "Finish normally": {},
  "Token limit": { end: "max-tokens" },
  Refusal: { end: "refusal" },
  "HTTP error": { fail: 500 },
  "Full context": { fail: "context-overflow" },
  "Cut stream": { end: "cut" },
  "Error in the stream": { end: "stream-error" },
  "No finish reason": { end: "no-finish" },
  "Hold in mid-stream": { hold: "before-last-token" },
  "Hold before the first token": { hold: "before-first-token" },
};

interface ReplyFormProps {
  request: WholeRequest;
  draft: string;
  /** Only where the chat in sight waits for this reply. In any other, the person may be about to write a prompt. */
  takesFocus: boolean;
}

export function ReplyForm({ request, draft, takesFocus }: ReplyFormProps): JSX.Element {
  const { number, tools, isOfTurn } = request;
  const server = useServer();
  /** What is chosen for each call. The last is always empty, for one more. */
  const [chosen, setChosen] = useDraft(`${draft}/calls`, [""]);
  const [ending, setEnding] = useDraft(`${draft}/ending`, "Finish normally");
  const box = useRef<HTMLFormElement>(null);
  const keepFields = useFormDraft(`${draft}/fields`, box, [chosen, ending]);
  const say = useRef<HTMLTextAreaElement>(null);
  const { fail } = ENDINGS[ending] ?? {};
  const callsTools = chosen.some(Boolean);
  // The focus is taken only from someone who has just sent their prompt or the last reply.
  useLayoutEffect(() => {
    if (takesFocus && document.activeElement?.matches("body, .composer textarea:placeholder-shown"))
      say.current?.focus();
  }, [takesFocus]);

  const choose = (place: number, value: string): void => {
    const next = chosen.with(place, value);
    setChosen([...next.slice(0, next.findLastIndex(Boolean) + 1), ""]);
  };
  const send = (form: HTMLFormElement): void => {
    const data = new FormData(form);
    const text = (name: string): string | undefined => String(data.get(name) ?? "") || undefined;
    const words = { think: text("think"), say: text("say") ?? (callsTools ? undefined : USUAL_WORDS) };
    const reply = fail
      ? { fail: Number(text("status")) || fail, retryAfterMs: Number(text("retry")) * 1000 || undefined }
      : { ...words, ...callsIn(data, chosen, tools), ...ENDINGS[ending] };
    // This form is about to go.
    document.getElementById("prompt")?.focus();
    void server.act("reply", { request: number, reply }).then((taken) => taken && dropDraft(draft));
  };
  const sendOnKey = ({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent): void => {
    if (key === "Enter" && (ctrlKey || metaKey)) (currentTarget as HTMLFormElement).requestSubmit();
  };
  return (
    <form
      class="reply"
      ref={box}
      onInput={keepFields}
      aria-label="The model's reply"
      onSubmit={submitting(send)}
      onKeyDown={sendOnKey}
    >
      <fieldset disabled={fail !== undefined} class="bare">
        <div class="fields">
          <label>
            <span class="field-name">Say</span>
            <textarea name="say" rows={1} ref={say} placeholder={callsTools ? "Nothing" : USUAL_WORDS} />
          </label>
          <label>
            <span class="field-name">Think</span>
            <textarea name="think" rows={1} placeholder="Nothing" />
          </label>
        </div>
        {tools.length > 0 &&
          chosen.map((value, place) => (
            <CallForm key={place} {...{ request, draft, value, place }} onChoose={(next) => choose(place, next)} />
          ))}
      </fieldset>
      <div class="send">
        <label>
          <span class="field-name">Ending</span>
          <select value={ending} onChange={(event) => setEnding(event.currentTarget.value)}>
            {Object.entries(ENDINGS).map(
              ([name, { hold }]) => (isOfTurn || !hold) && <option key={name}>{name}</option>,
            )}
          </select>
        </label>
        {typeof fail === "number" && (
          <>
            <label>
              Status <input name="status" type="number" min={400} max={599} defaultValue={fail} required />
            </label>
            <label>
              Retry after <input name="retry" type="number" min={1} max={60} placeholder="never" /> s
            </label>
          </>
        )}
        <button type="submit" class="primary" title="Ctrl+Enter">
          Send reply
        </button>
      </div>
    </form>
  );
}
