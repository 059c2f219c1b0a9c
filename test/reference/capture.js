// Reads a client's conversation, whether a capture of the real client or a trace of ours.
import { readFileSync } from "node:fs";

/** Where the captures had their project, and the files beside it. */
export const CAPTURED = { project: "/home/user/project", home: "/home/user" };

export const moved = (text, from, to) =>
  text
    .replaceAll(from.project, "\0")
    .replaceAll(encodeURI(from.project), "\0")
    .replaceAll(from.home, to.home)
    .replaceAll("\0", to.project);

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Its events. A line has its `message`, and an answer has the `request` that it is to. */
export function eventsIn(path, change = (text) => text) {
  const events = readFileSync(path, "utf8").trim().split("\n").slice(1).map(JSON.parse);
  const requests = new Map();
  for (const event of events.filter(({ from }) => from)) {
    event.line = change(event.line ?? Buffer.from(event.base64, "base64").toString());
    event.message = parsed(event.line) ?? {};
    const { id, method } = event.message;
    const keyOf = (from) => `${event.process} ${from} ${id}`;
    if (method) requests.set(keyOf(event.from), event.message);
    else event.request = requests.get(keyOf(event.from === "agent" ? "client" : "agent"));
  }
  return events;
}

export const isUsersAct = ({ from, message }) => from === "client" && /^session\/(prompt|cancel)$/.test(message.method);

/** What passed in its turns. */
export function turnsIn(events) {
  const isOfTurn = (event) =>
    event.from === "client"
      ? isUsersAct(event) || event.request
      : event.from && (event.request?.method ?? "session/prompt") === "session/prompt";
  const first = events.findIndex(isUsersAct);
  return first < 0 ? [] : events.slice(first).filter(isOfTurn);
}
