// Where the person writes a prompt, attaches files, chooses options and presses Stop.
import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Text } from "../text.js";
import { visible } from "../visible.js";
import { submitting, takeFocus } from "./controls.js";
import type { OpenSession, Picker } from "./data.js";
import { useDraft } from "./drafts.js";
import { useServer } from "./live.js";

const COMMANDS_SHOWN = 8;

interface Attachment {
  name: string;
  mimeType?: string;
  base64?: string;
}

const attachmentOf = (file: File): Promise<Attachment> =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, mimeType: file.type, base64: String(reader.result).split(",")[1] ?? "" });
    reader.readAsDataURL(file);
  });

function PickerView({ picker, session }: { picker: Picker; session: string }): JSX.Element {
  const { option, name, value, choices, dropped } = picker;
  const server = useServer();
  const id = useId();
  const choose = (next: string | boolean): unknown => server.act("choose", { session, option, value: next });
  return (
    <label for={id} class="picker" data-dropped={dropped ? "" : undefined}>
      <span>
        <Text>{name}</Text>
      </span>
      {typeof value === "boolean" ? (
        <input id={id} type="checkbox" checked={value} onChange={() => choose(!value)} />
      ) : (
        <select
          id={id}
          value={value}
          disabled={dropped !== undefined}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {choices.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {visible(choice.name)}
            </option>
          ))}
        </select>
      )}
      {dropped && (
        <small class="chat-dropped">
          <Text>{`Dropped. ${dropped}`}</Text>
        </small>
      )}
    </label>
  );
}

export function Composer({ session, draft }: { session: OpenSession | undefined; draft: string }): JSX.Element {
  const server = useServer();
  const [text, setText] = useDraft(`${draft}/text`, "");
  const [attachments, setAttachments] = useDraft<Attachment[]>(`${draft}/attachments`, []);
  const [marked, setMarked] = useState(0);
  const [isLinking, setLinking] = useState(false);
  const [box, files] = [useRef<HTMLTextAreaElement>(null), useRef<HTMLInputElement>(null)];
  const { id, turn, pickers = [], commands = [] } = session ?? {};
  const typed = /^\/(\S*)$/.exec(text)?.[1];
  const offered =
    typed === undefined ? [] : commands.filter(({ name }) => name.includes(typed)).slice(0, COMMANDS_SHOWN);
  const hint = commands.find(({ name }) => text === `/${name} `)?.hint;

  useLayoutEffect(() => box.current?.focus(), []);

  const attach = (more: Attachment[]): void => setAttachments((before) => [...before, ...more]);
  const attachFiles = (list: FileList | null | undefined): unknown =>
    Promise.all([...(list ?? [])].map(attachmentOf)).then(attach);
  const write = (next: string): void => {
    setText(next);
    setMarked(0);
    box.current?.focus();
  };
  const stop = (): unknown => server.act("stop", { session: id });
  useLayoutEffect(() => {
    const stopOnKey = ({ key, defaultPrevented, isComposing }: KeyboardEvent): void => {
      if (key === "Escape" && !defaultPrevented && !isComposing && !document.querySelector("dialog")) stop();
    };
    if (turn) addEventListener("keydown", stopOnKey);
    return () => removeEventListener("keydown", stopOnKey);
  }, [id, turn]);
  const send = async (): Promise<void> => {
    if (id === undefined || turn || (text.trim() === "" && attachments.length === 0)) return;
    write("");
    setAttachments([]);
    if (await server.act("prompt", { session: id, text, attachments })) return;
    setText((since) => text + since);
    setAttachments((since) => [...attachments, ...since]);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, shiftKey, isComposing } = event;
    const [command, step] = [offered[marked], { ArrowDown: 1, ArrowUp: -1 }[key]];
    if (isComposing || shiftKey) return;
    if (command && step) setMarked((marked + step + offered.length) % offered.length);
    else if (command && command.name !== typed && (key === "Tab" || key === "Enter")) write(`/${command.name} `);
    else if (key === "Enter") void send();
    else return;
    event.preventDefault();
  };
  const link = (event: KeyboardEvent): void => {
    const { value } = event.currentTarget as HTMLInputElement;
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Enter" && value) attach([{ name: value }]);
    setLinking(false);
    box.current?.focus();
  };
  return (
    <form class="composer" aria-label="Prompt" onSubmit={submitting(send)}>
      {offered.length > 0 && (
        <ul class="commands" aria-label="Slash commands">
          {offered.map(({ name, description }, index) => (
            <li key={name}>
              <button type="button" tabIndex={-1} aria-current={index === marked} onClick={() => write(`/${name} `)}>
                <b>
                  <Text>{`/${name}`}</Text>
                </b>{" "}
                <Text>{description}</Text>
              </button>
            </li>
          ))}
        </ul>
      )}
      {hint && (
        <p class="dim">
          <Text>{hint}</Text>
        </p>
      )}
      <p class="wrapped">
        {attachments.map((one, index) => (
          <button
            key={index}
            type="button"
            class="chip"
            aria-label={`Remove ${one.name}`}
            onClick={() => setAttachments(attachments.toSpliced(index, 1))}
          >
            <Text>{`${one.base64 === undefined ? "@" : ""}${one.name} ×`}</Text>
          </button>
        ))}
      </p>
      <textarea
        id="prompt"
        ref={box}
        rows={2}
        dir="auto"
        aria-label="Message"
        placeholder={
          turn ? "Esc is Stop" : `Message the agent${commands.length > 0 ? ", or type / for its commands" : ""}`
        }
        value={text}
        onInput={(event) => write(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onPaste={(event) => attachFiles(event.clipboardData?.files)}
      />
      <div class="send">
        {turn ? (
          <button key="stop" type="button" class="primary stop" aria-disabled={turn === "stopping"} onClick={stop}>
            {turn === "stopping" ? "Stopping…" : "Stop"}
          </button>
        ) : (
          <button key="send" type="submit" class="primary" aria-disabled={!session}>
            Send
          </button>
        )}
        {turn === "held" && (
          <button type="button" onClick={() => server.act("release", { session: id })}>
            Let the model go on
          </button>
        )}
        <button type="button" class="quiet" onClick={() => files.current?.click()}>
          Attach
        </button>
        <input
          type="file"
          multiple
          hidden
          ref={files}
          onChange={({ currentTarget: input }) => {
            attachFiles(input.files);
            input.value = "";
          }}
        />
        {isLinking ? (
          <input
            aria-label="Path in the workspace"
            placeholder="Path in the workspace, then Enter"
            ref={takeFocus}
            onKeyDown={link}
            onBlur={() => setLinking(false)}
          />
        ) : (
          <button type="button" class="quiet" onClick={() => setLinking(true)}>
            Link a file
          </button>
        )}
        {pickers.map((picker) => (
          <PickerView key={picker.option ?? ""} picker={picker} session={id ?? ""} />
        ))}
      </div>
    </form>
  );
}
