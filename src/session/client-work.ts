// What the client did for the agent: files, terminals and forms.
import { isOn } from "../protocol/accessors.js";
import { withLineFeeds } from "../support/text.js";
import { marksIn } from "../trace/marks.js";
import { lastPartOf } from "./tool-effects.js";
import type { AgentProcess, ClientTerminal, Effect, ServedFile, ToolCall, Turn } from "./types.js";

export const isUntitled = ({ announced, title }: ToolCall): boolean => !announced && title === undefined;

/** The last of the client's terminals that a turn created. */
export const terminalOf = (turn: Turn): ClientTerminal | undefined =>
  [...turn.connection.clientTerminals.values()].findLast((terminal) => terminal.turn === turn);

/** A turn's requests for one file. An agent may name it by another path, such as through a link. */
export const servedFor = ({ servedFiles }: Turn, path: string): ServedFile[] =>
  servedFiles.filter((served) => lastPartOf(served.path) === lastPartOf(path));

/**
 * A file before a turn and after it, as far as its text is the agent's doing. An editor may give it other text than
 * the disk has, and may save other text than it was sent.
 */
export function asAgentHadIt(turn: Turn, before?: Effect, after?: Effect): (Effect | undefined)[] {
  const served = before ? servedFor(turn, before.name).filter(({ text }) => text !== undefined) : [];
  const [{ client }, { unsaved }] = [turn.connection, turn];
  const editors = [unsaved.get(before?.name ?? ""), before?.text].map((text) => text && withLineFeeds(text));
  // Having read the editor's text, it may yet edit the disk's.
  const keepsEdits = ({ isWrite, text }: ServedFile): boolean =>
    !isWrite || marksIn(editors[0]).every((mark) => text?.includes(mark));
  const read = served.every(keepsEdits) && served.find(({ isWrite, text }) => !isWrite && editors.includes(text));
  const written = client.files.formats && after?.text !== undefined && served.findLast(({ isWrite }) => isWrite);
  return [
    before && read ? { ...before, text: read.text } : before,
    after && written ? { ...after, text: written.text } : after,
  ];
}

/** Whether the client shows what comes in `_meta.terminal_output`. Desktop is reported to, though it does not offer it. */
export const showsMetaOutput = ({ client, offered }: AgentProcess): boolean =>
  client.name === "desktop" || isOn(offered, "_meta.terminal_output");
