// The page's picture of one conversation, kept up by the server's news. It holds nothing that the server lacks.
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { ChatItem } from "../chat/data.js";
import { sessionNameOf } from "../conversation/sessions.js";
import type { Row } from "../data.js";
import type { ListedRequest, News, OpenSession, Parts, StderrLine } from "./data.js";

const STDERR_KEPT = 2000;
/** More new rows than this in one frame are a flood, until none has come for so long. */
const FLOOD_ROWS = 5;
const CALM_MS = 500;

export interface Live extends Parts {
  /** Changes when all else is of another conversation. */
  epoch: object;
  /** Rows come faster than anyone can read them, so only those in sight are worth laying out. */
  isFlooded?: boolean;
  /** By index, the latest rows. */
  rows: Map<number, Row>;
  items: ChatItem[][];
  stderr: StderrLine[];
}

function applied(before: Live | undefined, { isFresh, rows = [], items = [], stderr = [], ...parts }: News): Live {
  const live = { epoch: {}, rows: new Map(), items: [], stderr: [], ...(isFresh ? {} : before), ...parts } as Live;
  if (rows.length > 0) live.rows = new Map([...live.rows, ...rows].filter(([index]) => index >= live.span.from));
  if (stderr.length > 0) live.stderr = [...live.stderr, ...stderr].slice(-STDERR_KEPT);
  live.items = [...live.items];
  for (const chat of new Set(items.map((change) => change.chat))) live.items[chat] = [...(live.items[chat] ?? [])];
  for (const { chat, index, item, hasGrown } of items) {
    const own = live.items[chat] as ChatItem[];
    own[index] = hasGrown ? { ...item, text: (own[index]?.text ?? "") + item.text } : item;
  }
  return live;
}

export function useLive(conversation: number): { live: Live | undefined; isLost: boolean } {
  const [live, setLive] = useState<Live>();
  const [isLost, setLost] = useState(false);
  useEffect(() => {
    const source = new EventSource(`${conversation}/news`);
    let [latest, frame, drawnRows, calm] = [undefined as Live | undefined, 0, 0, 0];
    const draw = (): void => {
      const count = latest?.span.count ?? 0;
      if (drawnRows > 0 && count - drawnRows > FLOOD_ROWS) {
        clearTimeout(calm);
        calm = window.setTimeout(() => {
          calm = 0;
          draw();
        }, CALM_MS);
      }
      [frame, drawnRows] = [0, count];
      setLive(latest && { ...latest, isFlooded: calm !== 0 });
    };
    source.onmessage = ({ data }) => {
      latest = applied(latest, JSON.parse(data));
      // News that came while a frame was drawn goes into the next one together.
      frame ||= requestAnimationFrame(draw);
    };
    source.onopen = () => setLost(false);
    source.onerror = () => setLost(true);
    return () => {
      source.close();
      cancelAnimationFrame(frame);
      clearTimeout(calm);
    };
  }, [conversation]);
  return { live, isLost };
}

export const sessionLabelOf = (session: string | undefined, { sessions }: Live["lanes"]): string =>
  `Session ${sessionNameOf(
    Math.max(
      0,
      sessions.findIndex(({ id }) => id === session),
    ),
  )}`;

/** A request of no known session may be any running turn's. */
export const waitsFor = (session: OpenSession | undefined, request: ListedRequest): boolean =>
  session?.turn === "running" && request.isWaiting && (request.session ?? session.id) === session.id;

export interface Server {
  /** Both give nothing where the server refuses, and the page then says why. */
  act<Result = object>(name: string, more?: object): Promise<Result | undefined>;
  get<Result>(path: string): Promise<Result | undefined>;
}

/** Requests that are under way together may overtake each other, so each action waits for the one before. */
let lastAction: Promise<unknown> = Promise.resolve();

export function serverOf(conversation: number, tell: (trouble: string | undefined) => void): Server {
  const ask = async (path: string, init?: RequestInit) => {
    try {
      const response = await fetch(path, init);
      const body = await response.json();
      if (response.ok) return body;
      tell(body.error);
    } catch {
      tell("acp-check did not answer.");
    }
  };
  return {
    act(name, more) {
      tell(undefined);
      const body = JSON.stringify({ do: name, conversation, ...more });
      const done = lastAction.then(() => ask("act", { method: "POST", body }));
      // Saving lasts for as long as its trial, which the person must be able to end.
      if (name !== "save") lastAction = done;
      return done;
    },
    get: (path) => ask(`${conversation}/${path}`),
  };
}

export const TheServer = createContext<Server | undefined>(undefined);

export const useServer = (): Server => useContext(TheServer) as Server;
