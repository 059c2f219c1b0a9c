import type { JSX } from "preact";
import { Text } from "../text.js";
import { visible } from "../visible.js";
import { useConversation } from "./context.js";

const COLOURS = 4;

/** A, B, … Z, A2, B2. Real ids are too long to repeat on each row, and too much alike. */
export const sessionNameOf = (index: number): string =>
  `${String.fromCharCode(65 + (index % 26))}${index < 26 ? "" : Math.floor(index / 26) + 1}`;

export function SessionTag({ session }: { session: number | undefined }): JSX.Element | null {
  const id = useConversation().transcript.sessions[session ?? -1]?.id;
  if (session === undefined) return null;
  return (
    <span class={`session colour-${session % COLOURS}`} title={`session ${visible(id ?? "")}`}>
      <span class="unseen">session </span>
      {sessionNameOf(session)}
    </span>
  );
}

export function SessionList(): JSX.Element | null {
  const { sessions } = useConversation().transcript;
  if (sessions.length === 0) return null;
  return (
    <ul class="sessions wrapped" aria-label="Sessions">
      {sessions.map(({ id, parent }, index) => (
        <li key={id}>
          <SessionTag session={index} />{" "}
          <code>
            <Text>{id}</Text>
          </code>
          {parent !== undefined && `, a subagent of ${sessionNameOf(parent)}`}
        </li>
      ))}
    </ul>
  );
}
