// What the person has written and not yet sent. The tab keeps it, so that neither another view nor a reload loses it.
import type { RefObject } from "preact";
import { type Dispatch, type StateUpdater, useLayoutEffect, useState } from "preact/hooks";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Another workbench may come to have the same port. */
const keyOf = (name: string): string => `${location.pathname} ${name}`;

const read = <Value>(name: string): Value | null => JSON.parse(sessionStorage.getItem(keyOf(name)) ?? "null");

function write(name: string, value: unknown): void {
  sessionStorage.removeItem(keyOf(name));
  try {
    sessionStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // What is past the browser's quota can still be sent.
  }
}

/** Drops all that are named `name/part`. */
export function dropDraft(name: string): void {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(keyOf(`${name}/`))) sessionStorage.removeItem(key);
}

export function useDraft<Value>(name: string, initial: Value): [Value, Dispatch<StateUpdater<Value>>] {
  const [value, setValue] = useState<Value>(() => read<Value>(name) ?? initial);
  useLayoutEffect(() => write(name, value), [value]);
  return [value, setValue];
}

/** For a form's named controls, which hold their own values. `shape` is what decides which controls it has. */
export function useFormDraft(name: string, form: RefObject<HTMLFormElement | null>, shape: unknown[]): () => void {
  const controls = (): Control[] => [...(form.current?.querySelectorAll<Control>("[name]") ?? [])];
  const valuesOf = (control: Control): string[] =>
    "options" in control ? [...control.selectedOptions].map(({ value }) => value) : [control.value];
  const keep = (): void => write(name, Object.fromEntries(controls().map((one) => [one.name, valuesOf(one)])));
  useLayoutEffect(() => {
    const kept = read<Record<string, string[]>>(name) ?? {};
    for (const control of controls()) {
      const values = kept[control.name];
      if (!values) continue;
      if ("options" in control) for (const option of control.options) option.selected = values.includes(option.value);
      else control.value = values.join();
      // So that it is checked as if it had been typed.
      control.dispatchEvent(new Event("input"));
    }
  }, []);
  useLayoutEffect(keep, shape);
  return keep;
}
