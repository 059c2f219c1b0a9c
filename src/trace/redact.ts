import { parseLine } from "../protocol/message.js";
import { isBase64, terminalDataIn } from "../protocol/v2/items.js";
import { dig, isObject, type JsonObject, mapStrings } from "../support/json.js";
import { blankCredentials, mayHoldCredentials } from "./credentials.js";
import { REDACTED, type TraceEvent, type WireEvent } from "./events.js";
import { KnownSecrets } from "./known-secrets.js";
import { maskWords, secretsInEnvironment, secretsInText, secretsInWords } from "./secrets.js";

/** What the agent was started with. */
export interface SecretSources {
  /** Secrets, whatever they look like. */
  values?: string[];
  environments?: Record<string, unknown>[];
  command?: string[];
  files?: string[];
}

/** The fields of an observation that hold words of the harness's own, by which it is read. */
const FIXED_FIELDS = new Set([
  "event",
  "state",
  "outcome",
  "serves",
  "finish",
  "dialect",
  "calls",
  "toolKinds",
  "signal",
  "server",
  "proven",
  "after",
  "points",
  "about",
]);

/** Removes secrets from what is saved or shown, and keeps what a line means to the rules. */
export class Redactor {
  private readonly secrets = new KnownSecrets();
  private readonly values: string[];

  constructor({ values = [], environments = [], command = [], files = [] }: SecretSources = {}) {
    this.values = values;
    this.secrets.learn([
      ...values,
      ...environments.flatMap(secretsInEnvironment),
      ...secretsInWords(command),
      ...files.flatMap(secretsInText),
    ]);
  }

  text(text: string): string {
    return this.secrets.removeWithPieces(text);
  }

  words(words: string[]): string[] {
    return maskWords(words).map((word) => {
      const value = this.values.find((secret) => word === secret || word.endsWith(`=${secret}`));
      return value ? word.slice(0, -value.length) + REDACTED : this.secrets.remove(word);
    });
  }

  /** The event without its secrets. A line that has none comes back as it is. */
  event(event: TraceEvent): TraceEvent {
    if (event.event === undefined) return this.wire(event);
    const fields = Object.entries(event).map(([key, value]) => [
      key,
      FIXED_FIELDS.has(key)
        ? value
        : mapStrings(
            value,
            (text) => this.text(text),
            (name) => name,
          ),
    ]);
    return Object.fromEntries(fields);
  }

  private wire(event: WireEvent): WireEvent {
    const fromClient = event.from === "client";
    const mayHoldSecrets =
      mayHoldCredentials(event.line, fromClient) || this.mayHoldOutput(event.line) || this.secrets.areIn(event.line);
    if (!mayHoldSecrets) return event;
    const line = this.line(event.line, fromClient);
    if (line === event.line) return event;
    // Of a line that is not UTF-8 only the bytes are saved, so credentials in it go by their values.
    return { ...event, line, ...(event.base64 && { base64: this.secrets.removeFromBytes(event.base64) }) };
  }

  private mayHoldOutput(line: string): boolean {
    // A search is quick if its first letter is rare, as this one is in a chunk.
    return line.includes("lId") && line.includes("terminalId");
  }

  /** Data that was no base64 stays so. */
  private terminalData(data: string): string {
    const clean = this.secrets.removeFromBytes(data);
    const wasClean = clean === Buffer.from(data, "base64").toString("base64");
    if (isBase64(data)) return wasClean ? data : clean;
    return wasClean ? this.secrets.remove(data) : `${clean}?`;
  }

  private line(line: string, fromClient: boolean): string {
    const { json, fault } = parseLine(line);
    if (!json || fault) return this.secrets.remove(line);
    const { changed, secrets } = blankCredentials(json, fromClient);
    if (fromClient) this.secrets.learn(secrets);
    const update = dig(json, "params", "update");
    const data = isObject(update) && "terminalId" in update ? terminalDataIn(update) : undefined;
    const cleanData = data && this.terminalData(data);
    if (!changed && cleanData === data && !this.secrets.areIn(line)) return line;
    // Only what is inside strings is replaced, so that the line is still the same JSON and the same method.
    const clean = mapStrings(json, (text) =>
      cleanData && text === data ? cleanData : this.secrets.remove(text),
    ) as JsonObject;
    return JSON.stringify(typeof json.method === "string" ? { ...clean, method: json.method } : clean);
  }
}
