// The agent's requests to its model: the one that waits, or any earlier one.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Text } from "../text.js";
import type { Bench, Talk, WholeRequest } from "./data.js";
import { type Live, sessionLabelOf, useServer, waitsFor } from "./live.js";
import { ReplyForm } from "./reply-form.js";
import { RequestView } from "./request-view.js";

function whyNone({ model }: Bench, { isLed }: Talk): string {
  if (model === "real") return "Under --real-model the agent talks to its own model, and acp-check sees none of that.";
  if (!isLed) return "The agent has not asked its model.";
  return model === "hand"
    ? "Send a prompt. The agent's request to its model will wait here for your reply."
    : "Each request that the agent sends its model is shown here, whole. Choose “By hand” above to answer them yourself.";
}

interface ModelPaneProps {
  live: Live;
  /** The one whose chat is in sight. */
  session: string | undefined;
  isHidden: boolean;
}

export function ModelPane({ live: { bench, talk, lanes }, session, isHidden }: ModelPaneProps): JSX.Element {
  const server = useServer();
  const { requests } = talk;
  const usual =
    requests.find((one) => one.isWaiting && one.session === session) ??
    requests.find(({ isWaiting }) => isWaiting) ??
    requests.findLast(({ isSideCall }) => !isSideCall) ??
    requests.at(-1);
  // A choice holds until another request is the one to see.
  const [chosen, choose] = useState<{ number: number; over?: number }>();
  const listed = requests.find(({ number }) => chosen?.over === usual?.number && number === chosen?.number) ?? usual;
  const [loaded, setLoaded] = useState<WholeRequest>();
  const request = loaded?.number === listed?.number ? loaded : undefined;
  const inSight = talk.sessions.find(({ id }) => id === session);
  useEffect(() => {
    let isWanted = true;
    if (listed && !isHidden)
      void server.get<WholeRequest>(`request/${listed.number}`).then((whole) => isWanted && setLoaded(whole));
    return () => {
      isWanted = false;
    };
  }, [listed?.number, listed?.isWaiting, talk.sessions.some(({ turn }) => turn), isHidden]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the focus so that the keyboard can scroll it.
    <section class="pane padded" aria-label="Requests to the model" hidden={isHidden} tabIndex={0}>
      <p class="wrapped">
        {listed && (
          <select
            aria-label="Request"
            value={listed.number}
            onChange={(event) => choose({ number: Number(event.currentTarget.value), over: usual?.number })}
          >
            {requests.map(({ number, label, session: own }) => (
              <option key={number} value={number}>
                {own === undefined ? label : `${sessionLabelOf(own, lanes)}: ${label}`}
              </option>
            ))}
          </select>
        )}
        {bench.model === "hand" && talk.isLed && (
          <label class="dim" title="A request that is of no turn and offers no tools, such as one for a title">
            <input
              type="checkbox"
              checked={bench.holdsSideCalls}
              onChange={() => server.act("model", { isByHand: true, holdsSideCalls: !bench.holdsSideCalls })}
            />{" "}
            Side calls wait too
          </label>
        )}
      </p>
      {!listed && <p class="empty">{whyNone(bench, talk)}</p>}
      {request && listed?.isWaiting && (
        <ReplyForm
          key={request.number}
          request={request}
          draft={`${talk.conversation}/reply-${request.number}`}
          takesFocus={waitsFor(inSight, listed)}
        />
      )}
      {request?.served && (
        <p class="served-words">
          <Text>{request.served}</Text>
        </p>
      )}
      {request && <RequestView key={`view ${request.number}`} request={request} />}
    </section>
  );
}
