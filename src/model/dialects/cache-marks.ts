import { isObject, type JsonObject, objectsAt, stringAt } from "../../support/json.js";
import type { Form } from "../../trace/outline.js";

const lifeOf = (holder: JsonObject | undefined): string | undefined =>
  isObject(holder?.cache_control) ? (stringAt(holder, "cache_control", "ttl") ?? "5m") : undefined;

/** Of a request to Anthropic, whose own `cache_control` stands for one on its last block. */
export function cacheFacts(body: JsonObject): Form {
  const messages = objectsAt(body, "messages");
  const blocks = [
    ...objectsAt(body, "tools"),
    ...objectsAt(body, "system"),
    ...messages.flatMap((message) => objectsAt(message, "content")),
  ];
  const [ofRequest, ofLast] = [lifeOf(body), lifeOf(objectsAt(messages.at(-1), "content").at(-1))];
  const lives = [...blocks.map(lifeOf), ofLast ? undefined : ofRequest].filter((life) => life !== undefined);
  return {
    cacheMarks: lives.length || undefined,
    longCacheLater: (lives.includes("5m") && lives.lastIndexOf("1h") > lives.indexOf("5m")) || undefined,
    twoCacheLives: (ofRequest && ofLast && ofRequest !== ofLast) || undefined,
  };
}
