import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Text } from "../text.js";
import type { Attachment, ChatItem, FileDiff } from "./data.js";
import { type Draw, LongText } from "./long-text.js";
import { Markdown } from "./markdown.js";

/** A terminal acts on these, and does not show them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they begin with an escape.
const TERMINAL_CODES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\r(?=\n)/g;
const DIFF_TAGS: Record<string, "ins" | "del" | "i"> = { "+": "ins", "-": "del", "@": "i" };

const drawPlain: Draw = (text) => (
  <pre>
    <Text>{text}</Text>
  </pre>
);
const drawScreen: Draw = (text) => drawPlain(text.replace(TERMINAL_CODES, "").replaceAll("\r", "\n").trimEnd(), "");
const drawPatch: Draw = (text) => (
  <pre>
    {text.split(/(?<=\n)/).map((line, index) => {
      const Tag = DIFF_TAGS[line.charAt(0)] ?? "span";
      return (
        <Tag key={index}>
          <Text>{line}</Text>
        </Tag>
      );
    })}
  </pre>
);

export function Status({ status }: { status: string | undefined }): JSX.Element {
  return (
    <span class="chat-status" data-status={status}>
      <Text>{status?.replaceAll("_", " ")}</Text>
    </span>
  );
}

export function Attachments({ attachments = [] }: { attachments?: Attachment[] }): JSX.Element {
  return (
    <>
      {attachments.map(({ type, name }, index) => (
        <span key={index} class="chat-chip">
          <b>
            <Text>{type.replace("resource_link", "link")}</Text>
          </b>{" "}
          <Text>{name}</Text>
        </span>
      ))}
    </>
  );
}

function Output({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the focus so that the keyboard can scroll it.
    <figure class="chat-output" aria-label={label} tabIndex={0}>
      {children}
    </figure>
  );
}

/** What it holds is drawn only while it is open. */
function Folded({ label, text, isOpenAtFirst }: { label: string; text: string; isOpenAtFirst: boolean }): JSX.Element {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? isOpenAtFirst;
  return (
    <details
      class="chat-folded"
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => open !== isOpen && choose(open)}
    >
      <summary>{label}</summary>
      {isOpen && (
        <Output label={label}>
          <LongText text={text} draw={drawPlain} />
        </Output>
      )}
    </details>
  );
}

function DiffView({ diff: { path, operation, patch } }: { diff: FileDiff }): JSX.Element {
  return (
    <div class="chat-diff">
      <p class="chat-path">
        <Text>{path}</Text> <Status status={operation} />
      </p>
      {patch && (
        <Output label="Diff">
          <LongText text={patch} draw={drawPatch} />
        </Output>
      )}
    </div>
  );
}

export function Terminal({ item: { title, status, text, isCut } }: { item: ChatItem }): JSX.Element {
  return (
    <div class="chat-terminal">
      <p class="chat-path">
        <span>
          $ <Text>{title}</Text>
        </span>{" "}
        <Status
          status={[status, !text && status !== "running" && "no output", isCut && "cut short"]
            .filter(Boolean)
            .join(", ")}
        />
      </p>
      {text && (
        <Output label="Terminal">
          <LongText text={text} draw={drawScreen} />
        </Output>
      )}
    </div>
  );
}

export function ToolCard({ item, terminals }: { item: ChatItem; terminals: ChatItem[] }): JSX.Element {
  const { kind = "other", title, status, locations, input, diffs, text, rawOutput, attachments } = item;
  return (
    <div class="chat-card">
      <p class="chat-title">
        <span class="chat-kind">
          <Text>{kind}</Text>
        </span>{" "}
        <b dir="auto">{title ? <Text>{title}</Text> : <i class="dim">No title</i>}</b> <Status status={status} />
      </p>
      {locations?.map((location, index) => (
        <p key={index} class="chat-location">
          <Text>{location}</Text>
        </p>
      ))}
      {input && <Folded label="Input" text={input} isOpenAtFirst={false} />}
      {diffs?.map((diff, index) => (
        <DiffView key={index} diff={diff} />
      ))}
      {terminals.map((terminal) => (
        <Terminal key={terminal.event} item={terminal} />
      ))}
      {text && (
        <Output label="Output">
          <Markdown text={text} />
        </Output>
      )}
      <Attachments attachments={attachments} />
      {rawOutput && (
        <Folded
          label="Raw output"
          text={rawOutput}
          isOpenAtFirst={!text && !diffs && !terminals.some((one) => one.text)}
        />
      )}
    </div>
  );
}
