// The live controls of a permission request or a form.
import type { JSX } from "preact";
import type { ChatItem } from "../chat/data.js";
import { Text } from "../text.js";
import { submitting } from "./controls.js";
import type { Field } from "./data.js";
import { useServer } from "./live.js";
import { Fields, valuesIn } from "./schema-form.js";

export function Answers({
  item: { event, options = [] },
  fields,
}: {
  item: ChatItem;
  fields: Field[] | undefined;
}): JSX.Element {
  const server = useServer();
  const path = `form-${event}`;
  const answer = (name: string, more: object): void => {
    // These controls are about to go.
    document.getElementById("prompt")?.focus();
    void server.act(name, { event, ...more });
  };
  if (!fields)
    return (
      <p class="wrapped">
        {options.map(
          ({ name, kind, isHidden }, option) =>
            !isHidden && (
              <button
                key={option}
                type="button"
                title={kind}
                class={kind === "allow_once" ? "primary" : undefined}
                onClick={() => answer("permit", { option })}
              >
                <Text>{name || kind}</Text>
              </button>
            ),
        )}
      </p>
    );
  return (
    <form
      onSubmit={submitting((form) =>
        answer("fill", { answer: { accept: valuesIn(new FormData(form), fields, path) } }),
      )}
    >
      <Fields fields={fields} path={path} />
      <p class="wrapped">
        <button type="submit" class="primary">
          Accept
        </button>
        <button type="button" onClick={() => answer("fill", { answer: "decline" })}>
          Decline
        </button>
        <button type="button" onClick={() => answer("fill", { answer: "dismiss" })}>
          Dismiss
        </button>
      </p>
    </form>
  );
}
