import type { JsonObject } from "../../support/json.js";

export const EVENT_STREAM = "text/event-stream";

export const dataFrame = (data: unknown): string => `data: ${JSON.stringify(data)}\n\n`;

export const namedFrame = (type: string, data: JsonObject = {}): string =>
  `event: ${type}\n${dataFrame({ type, ...data })}`;
