// Makes the agent of a scenario's trace go wrong at one message, and writes what the driver would have written then.
const messageIn = (line) => {
  try {
    return JSON.parse(line);
  } catch {
    return {};
  }
};
/** Each mishap looks at every pair of events. */
const messages = new WeakMap();
const parsed = (event) => messages.get(event) ?? messages.set(event, messageIn(event.line)).get(event);
const isRequest = (event) => event.from === "client" && parsed(event).method && "id" in parsed(event);
const isReply = (event) => event.from === "agent" && !parsed(event).method;
const answers = (reply, request) =>
  isReply(reply) && reply.process === request.process && parsed(reply).id === parsed(request).id;
const END = { event: "end" };

function ending(events, process, ...more) {
  const next = (all, event) => [...all, { t: all.at(-1).t + 1 + (event.waitedMs ?? 0), process, ...event }];
  return more.reduce(next, events);
}

/** Each gives the new trace, and the request that the mishap hit, if it hit one. */
export const MISHAPS = {
  crash(events, at) {
    const before = events.slice(0, at + 1);
    const { process } = events[at];
    const request = before.findLast(
      (event) => isRequest(event) && event.process === process && !before.some((reply) => answers(reply, event)),
    );
    return { request, events: ending(before, process, { event: "exit", code: 1 }, END) };
  },

  silence(events, at, { budgets }) {
    const { process } = events[at];
    const before = events.slice(0, at + 1);
    const open = before.findLast(
      (event) => isRequest(event) && event.process === process && !before.some((reply) => answers(reply, event)),
    );
    const next = events.findIndex((event, index) => index > at && isRequest(event) && event.process === process);
    const request = open ?? events[next];
    if (!request) return { events };
    const sent = open
      ? before
      : [
          ...before,
          ...events.slice(at + 1, next + 1).filter((event) => event.from === "client" || event.event === "script"),
        ];
    const { method, params } = parsed(request);
    const unanswered = sent.filter(
      (event) => isRequest(event) && event.process === process && !sent.some((reply) => answers(reply, event)),
    );
    const cancel = { jsonrpc: "2.0", method: "session/cancel", params: { sessionId: params?.sessionId } };
    return {
      request,
      events: ending(
        sent,
        process,
        ...unanswered
          .reverse()
          .map((event) => ({ event: "timeout", id: parsed(event).id, waitedMs: budgets.timeoutMs })),
        ...(method === "session/prompt" ? [{ from: "client", line: JSON.stringify(cancel), moment: "giving-up" }] : []),
        { event: "stdin-closed" },
        { event: "exit", code: 0 },
        END,
      ),
    };
  },

  /** Where it can, all else goes on as if nothing had happened, which is the hardest to notice. */
  error: (events, at) => replaceReply(events, at, () => ({ error: { code: -32603, message: "Something broke" } })),

  "odd stop reason": (events, at) =>
    replaceReply(events, at, ({ result }) => ({ result: result.stopReason ? { stopReason: "length" } : result })),
};

function replaceReply(events, at, change) {
  const index = events.findIndex((event, place) => place >= at && isReply(event) && "result" in parsed(event));
  if (index < 0) return { events };
  const reply = events[index];
  const line = JSON.stringify({ jsonrpc: "2.0", id: parsed(reply).id, ...change(parsed(reply)) });
  const request = events.findLast((event, place) => place < index && isRequest(event) && answers(reply, event));
  const changed = events.with(index, { ...reply, line });
  const cannotGoOn = /^(initialize|session\/new)$/.test(parsed(request).method) && line.includes('"error"');
  return {
    request,
    events: cannotGoOn ? ending(changed.slice(0, index + 1), reply.process, { event: "stdin-closed" }, END) : changed,
  };
}

export const methodOf = (request) => request && parsed(request).method;
