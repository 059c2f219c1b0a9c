// The small parts that several panes have.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { characterAround } from "../../../../support/text.js";
import { countOf, Text } from "../text.js";

const TEXT_AT_FIRST = 4000;
const NEAR_END = 40;

interface SwitchProps<Value> {
  label: string;
  class: string;
  value: Value;
  choices: [value: Value, label: ComponentChildren][];
  onChange(value: Value): void;
}

/** Radio buttons, so that the arrow keys move among them. */
export function Switch<Value>({ label, class: kind, value, choices, onChange }: SwitchProps<Value>): JSX.Element {
  return (
    <div class={`switch ${kind}`} role="radiogroup" aria-label={label}>
      {choices.map(([own, words]) => (
        <label key={own}>
          <input type="radio" name={label} checked={own === value} onChange={() => onChange(own)} />
          <span>{words}</span>
        </label>
      ))}
    </div>
  );
}

interface FollowingProps {
  label: string;
  /** With false, it stays where it is. */
  follows?: boolean;
  /** When this changes, it goes to its end again. */
  round?: number;
  children: ComponentChildren;
}

/** A box that stays at its end as it grows or shrinks, unless the reader has scrolled back from there. */
export function Following({ label, follows = true, round, children }: FollowingProps): JSX.Element {
  const box = useRef<HTMLElement>(null);
  const place = useRef({ isAtEnd: true, top: 0 }).current;
  const look = (): void => {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = box.current ?? {};
    if (scrollHeight - scrollTop - clientHeight < NEAR_END) place.isAtEnd = true;
    else if (scrollTop < place.top) place.isAtEnd = false;
    place.top = scrollTop;
  };
  const follow = (): void => {
    if (!follows || !place.isAtEnd || !box.current) return;
    box.current.scrollTop = box.current.scrollHeight;
    place.top = box.current.scrollTop;
  };
  look();
  useLayoutEffect(() => {
    place.isAtEnd = true;
  }, [round]);
  useLayoutEffect(follow);
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(() => {
      look();
      follow();
    });
    sizes.observe(box.current as HTMLElement);
    return () => sizes.disconnect();
  }, [follows]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the focus so that the keyboard can scroll it.
    <section class="pane" ref={box} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function LongText({ text }: { text: string }): JSX.Element {
  const [length, setLength] = useState(TEXT_AT_FIRST);
  const end = text.length > length ? characterAround(text, length).start : text.length;
  return (
    <pre class="long" dir="auto">
      <Text>{text.slice(0, end)}</Text>
      {end < text.length && (
        <button type="button" onClick={() => setLength(length * 50)}>
          Show more of {countOf(text.length, "character")}
        </button>
      )}
    </pre>
  );
}

/** Draws its content only once it is open. */
export function Folded({ title, children }: { title: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && children}
    </details>
  );
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button type="button" class="close" aria-label="Close" onClick={() => dialog.current?.close()}>
        ×
      </button>
    </dialog>
  );
}

export const submitting =
  (submit: (form: HTMLFormElement) => unknown) =>
  (event: Event): void => {
    event.preventDefault();
    submit(event.currentTarget as HTMLFormElement);
  };

/** As a `ref`, for a control that should have the focus once it appears. */
export const takeFocus = (control: HTMLElement | null): void => control?.focus();
