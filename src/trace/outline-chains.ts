// Each request repeats the history before it. Storing only what is new keeps a trace in step with its conversation.
import { LIMITS } from "../support/limits.js";
import { groupBy } from "../support/lists.js";
import type { RequestOutline, StoredOutline } from "./outline.js";

interface Link {
  request: number;
  tools: string;
  messages: string[];
}

export class OutlinePacker {
  private readonly latest = new Map<unknown, Link>();

  /** `chain` names the requests that are likely to share their history. */
  pack(chain: unknown, request: number, outline: RequestOutline): StoredOutline {
    const base = this.latest.get(chain);
    const link = {
      request,
      tools: JSON.stringify(outline.tools),
      messages: outline.messages.map((message) => JSON.stringify(message)),
    };
    this.latest.set(chain, link);
    if (!base) return outline;
    const places = groupBy(base.messages.keys(), (index) => base.messages[index]);
    const messages: StoredOutline["messages"] = [];
    let next = 0;
    for (const [index, message] of outline.messages.entries()) {
      const run = messages.at(-1);
      if (Array.isArray(run) && base.messages[next] === link.messages[index]) {
        run[1]++;
        next++;
        continue;
      }
      const found = places.get(link.messages[index]);
      const start = found?.find((place) => place >= next) ?? found?.[0];
      messages.push(start === undefined ? message : [start, 1]);
      if (start !== undefined) next = start + 1;
    }
    return { ...outline, base: base.request, tools: base.tools === link.tools ? undefined : outline.tools, messages };
  }
}

export class OutlineUnpacker {
  private readonly bases = new Map<number | undefined, RequestOutline>();

  /** Nothing if its base is not in the trace, or has less than is copied from it. */
  unpack(request: number, { base: baseNumber, ...stored }: StoredOutline): RequestOutline | undefined {
    const base = this.bases.get(baseNumber);
    this.bases.delete(baseNumber);
    const tools = stored.tools ?? base?.tools;
    const runs = stored.messages.filter((entry) => Array.isArray(entry));
    const copied = runs.reduce((sum, [, count]) => sum + count, 0);
    if (
      !tools ||
      copied > LIMITS.outlinedParts ||
      runs.some(([start, count]) => start + count > (base?.messages.length ?? 0))
    )
      return undefined;
    const messages = stored.messages.flatMap((entry) =>
      Array.isArray(entry) ? (base?.messages.slice(entry[0], entry[0] + entry[1]) ?? []) : entry,
    );
    const outline = { ...stored, tools, messages };
    this.bases.set(request, outline);
    return outline;
  }
}
