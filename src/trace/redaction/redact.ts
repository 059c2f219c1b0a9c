import { parseLine, type Reading } from "../../protocol/message.js";
import { isBase64, terminalDataIn } from "../../protocol/v2/items.js";
import { dig, isObject, type JsonObject, mapStrings } from "../../support/json.js";
import { REDACTED, type TraceEvent, type WireEvent } from "../events.js";
import { plantedIn } from "../marks.js";
import { blankCredentials, mayHoldCredentials } from "./credentials.js";
import { isProtocolWord, KnownSecrets } from "./known-secrets.js";
import { isSecretName } from "./secret-names.js";
import { unfinishedShapeAt } from "./secret-shapes.js";
import {
  guessesInFile,
  isSecretValue,
  maskWords,
  mayShowSecrets,
  secretsInEnvironment,
  secretsInFile,
  secretsInWords,
  spansInText,
  unfinishedValueAt,
} from "./secrets.js";
import { replaceSpans, type Span, textsAt, without } from "./spans.js";

/** What the agent was started with. */
export interface SecretSources {
  /** Secrets, whatever they look like. */
  values?: string[];
  environments?: Record<string, unknown>[];
  command?: string[];
  files?: string[];
}

/** The fields of an observation, at any depth, that hold words of the harness's own, by which it is read. */
const FIXED_FIELDS = new Set([
  ...["event", "state", "outcome", "serves", "finish", "dialect", "calls", "toolKinds", "signal", "server", "proven"],
  ...["after", "points", "about", "role", "kind", "status", "mentions", "sniffedType", "of", "digest"],
]);

/** A longer file is a log, a history or code, and is read as an agent's output is. */
const LONGEST_SETTINGS = 256 * 1024;

/** A variable such as TOKEN_EXPIRES may hold a part of one. */
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}(Z|[+-]\d\d:\d\d)$/;

/** An id must read the same before and after the agent has logged it as a "sessionKey". */
const isId = (key: string): boolean => /^(id|sessions|cursor|nextCursor)$|Ids?$/.test(key) && !isSecretName(key);

/** A short password may also be the name of a mode, a tool or a folder, which must go on naming it. */
const isProse = (key: string, text: string): boolean =>
  /(text|content|message|details|output|stdout|stderr|result|head|tail)$/i.test(key) ||
  (/\s/.test(text) && !/^(name|value|currentValue|cwd|path|uri|additionalDirectories)$/.test(key));

/** In enough base64, any shape turns up by chance. */
const isAttachment = (key: string, text: string): boolean =>
  (key === "data" || key === "blob") && text.length > 1000 && isBase64(text);

/** Comparing with the protocol's words in a plain chunk costs less than looking each up. */
const isChunksKey = (key: string): boolean =>
  key === "method" ||
  key === "params" ||
  key === "sessionId" ||
  key === "update" ||
  key === "sessionUpdate" ||
  key === "content" ||
  key === "type" ||
  key === "text";
const isChunksValue = (value: string): boolean =>
  value === "text" || value === "session/update" || value === "agent_message_chunk";

/** A path that begins with a secret is still an absolute one afterwards. */
const standInFor = (secret: string): string => (/^(\/|[A-Za-z]:[\\/]+)/.exec(secret)?.[0] ?? "") + REDACTED;

/** A secret that happens to overlap one of the harness's marks does not take it along. */
const blanked = (text: string, spans: Span[]): string =>
  spans.length === 0 ? text : replaceSpans(text, without(spans, plantedIn(text)), standInFor);

/** Removes secrets from what is saved or shown, and keeps what a line means to the rules. */
export class Redactor {
  private readonly given = new KnownSecrets();
  /** Those that only their look gave away. */
  private readonly guessed = new KnownSecrets();
  private readonly values: string[];
  /** A chunk in this one has nothing but its text that could be secret, until another secret is given. */
  private plainFrame: object | undefined;

  constructor({ values = [], environments = [], command = [], files = [] }: SecretSources = {}) {
    this.values = values;
    // Only so many secrets are kept, and a login is a small file.
    const bySize = files.toSorted((a, b) => a.length - b.length);
    this.given.learn([
      ...values,
      ...environments.flatMap(secretsInEnvironment),
      ...secretsInWords(command),
      ...bySize.filter(({ length }) => length <= LONGEST_SETTINGS).flatMap(secretsInFile),
    ]);
    for (const file of bySize) {
      this.notice(textsAt(file, spansInText(file, "output")));
      if (file.length <= LONGEST_SETTINGS) this.guessed.learn(guessesInFile(file));
    }
  }

  /** For words that no rule compares. They may have been shortened. */
  text(text: string): string {
    return blanked(text, [...this.spansIn(text), ...this.piecesIn(text), ...this.given.shortIn(text)]);
  }

  /** For facts that are kept and compared. Their names and values lose what they would in a trace, and no more. */
  facts<Value>(facts: Value): Value {
    return mapStrings(
      facts,
      (text) => this.observed(text, "") as string,
      (name) => this.name(name),
    ) as Value;
  }

  words(words: string[]): string[] {
    return maskWords(words).map((word) => {
      const value = this.values.find((secret) => word === secret || word.endsWith(`=${secret}`));
      return value ? word.slice(0, -value.length) + REDACTED : blanked(word, this.knownIn(word));
    });
  }

  /** The event without the secrets that are whole in it. A line that has none comes back as it is. */
  event(event: TraceEvent): TraceEvent {
    if (event.event === undefined) return this.wire(event);
    if (event.event === "stderr") return { ...event, text: this.text(event.text) };
    return this.observed(event, "") as TraceEvent;
  }

  /** The same for a chunk whose `text` was cleared as part of its stream. By itself, half a word may look like a key. */
  chunk(event: WireEvent, text: string, reading?: Reading): WireEvent {
    if (reading?.frame && reading.frame === this.plainFrame) return event;
    if (!reading?.json || !this.isOnlyText(reading.json, text)) return this.wire(event, text);
    this.plainFrame = reading.frame;
    return event;
  }

  /** From now on these are removed wherever they turn up, unless they could as well be words or code. */
  notice(secrets: string[]): void {
    if (secrets.length > 0) this.guessed.learn(secrets.filter((one) => one.length >= (/\d/.test(one) ? 12 : 20)));
  }

  /** A quick test that every text passes in which `inStream` finds something. */
  hasSign(text: string): boolean {
    return mayShowSecrets(text) || this.given.haveSignIn(text) || this.guessed.haveSignIn(text);
  }

  /** The secrets in a text that goes on. From `openAt`, only what follows can tell. From `likelyAt`, one seems to have begun. */
  inStream(text: string): { spans: Span[]; openAt: number; likelyAt: number } {
    const seen = spansInText(text, "output");
    const growing = seen.at(-1)?.[1] === text.length ? seen.at(-1) : undefined;
    this.notice(textsAt(text, growing ? seen.slice(0, -1) : seen));
    const [given, guessed, { length }] = [this.given.in(text), this.guessed.in(text), text];
    const spans = [...given.spans, ...guessed.spans, ...seen, ...this.given.shortInProse(text)];
    const shapeAt = unfinishedShapeAt(text) ?? length;
    const likelyAt = Math.min(
      given.unfinishedAt ?? length,
      guessed.unfinishedAt ?? length,
      growing?.[0] ?? length,
      /[\dA-Z]/.test(text.slice(shapeAt)) ? shapeAt : length,
    );
    const openings = [this.given.openingIn(text), this.guessed.openingIn(text), unfinishedValueAt(text) ?? length];
    return {
      spans: spans.length === 0 ? spans : without(spans, plantedIn(text)),
      openAt: Math.min(likelyAt, shapeAt, ...openings),
      likelyAt,
    };
  }

  /** Whether all else in a chunk is the protocol's words and harmless ids. That spares most chunks a search of their line. */
  private isOnlyText(part: JsonObject, text: string): boolean {
    for (const key in part) {
      const value = part[key];
      if (key === "jsonrpc" && value === "2.0") continue;
      if (!isChunksKey(key) && (!isProtocolWord(key) || key === "_meta")) return false;
      if (typeof value !== "string") {
        if (!isObject(value) || !this.isOnlyText(value, text)) return false;
      } else if (key === "sessionId" || key === "messageId") {
        if (this.given.in(value).spans.length > 0) return false;
      } else if (key === "text" ? value !== text : !isChunksValue(value) && !isProtocolWord(value)) return false;
    }
    return true;
  }

  private knownIn(text: string): Span[] {
    return [...this.given.in(text).spans, ...this.guessed.in(text).spans];
  }

  private piecesIn(text: string): Span[] {
    return [...this.given.piecesIn(text), ...this.guessed.piecesIn(text)];
  }

  private spansIn(text: string, withShort = true): Span[] {
    const seen = spansInText(text, "output");
    this.notice(textsAt(text, seen));
    return [...seen, ...this.knownIn(text), ...(withShort ? this.given.shortInProse(text) : [])];
  }

  /** The secrets in the value of a field. */
  private spansAt(key: string, text: string): Span[] {
    if (isProtocolWord(text) || TIMESTAMP.test(text)) return [];
    if (isId(key) || isAttachment(key, text)) return this.given.in(text).spans;
    if (!isSecretValue(key, text, "output")) return this.spansIn(text, isProse(key, text));
    this.notice([text]);
    return [[0, text.length]];
  }

  private observed(value: unknown, key: string): unknown {
    if (typeof value === "string")
      return FIXED_FIELDS.has(key) ? value : blanked(value, [...this.spansAt(key, value), ...this.piecesIn(value)]);
    if (Array.isArray(value)) return value.map((item) => this.observed(item, key));
    if (!isObject(value)) return value;
    const fields = Object.entries(value).map(([name, item]) => [
      name,
      key === "form" && typeof item === "string" ? this.name(item) : this.observed(item, name),
    ]);
    return Object.fromEntries(fields);
  }

  /** A secret such as "password" is no reason to damage a name that it is part of. */
  private name(name: string): string {
    const spans = isProtocolWord(name) ? [] : this.knownIn(name);
    const isPart = spans.every(([start, end]) => end - start < name.length);
    return isPart && /^[A-Za-z_./-]*$/.test(name) ? name : blanked(name, spans);
  }

  private wire(event: WireEvent, streamed?: string): WireEvent {
    const fromClient = event.from === "client";
    const mayHoldSecrets =
      mayHoldCredentials(event.line, fromClient) ||
      event.line.includes("terminalId") ||
      mayShowSecrets(event.line) ||
      this.knownIn(event.line).length + this.given.shortIn(event.line).length > 0;
    if (!mayHoldSecrets) return event;
    const line = this.line(event.line, fromClient, streamed);
    if (line === event.line) return event;
    // Of a line that is not UTF-8 only the bytes are saved, so credentials in it go by their values.
    return { ...event, line, ...(event.base64 && { base64: this.bytes(event.base64) }) };
  }

  private bytes(base64: string): string {
    const text = Buffer.from(base64, "base64").toString("latin1");
    // A secret may itself be base64, and would then stand in the encoded text as it is.
    const inner = this.given
      .in(base64)
      .spans.map(([start, end]): Span => [Math.floor(start * 0.75), Math.min(text.length, Math.floor(end * 0.75))]);
    return Buffer.from(blanked(text, [...this.spansIn(text), ...inner]), "latin1").toString("base64");
  }

  /** Data that was no base64 stays so. */
  private terminalData(data: string): string {
    const clean = this.bytes(data);
    const wasClean = clean === Buffer.from(data, "base64").toString("base64");
    if (isBase64(data)) return wasClean ? data : clean;
    return wasClean ? blanked(data, this.spansIn(data)) : `${clean}?`;
  }

  /** Only what is inside strings is replaced, so that the line is still the same JSON and the same method. */
  private line(line: string, fromClient: boolean, streamed: string | undefined): string {
    const { json, fault } = parseLine(line);
    if (!json || fault) return blanked(line, this.spansIn(line));
    const credentials = blankCredentials(json, fromClient);
    if (fromClient) this.plainFrame = undefined;
    if (fromClient) this.given.learn(credentials.secrets);
    else this.notice(credentials.secrets);
    const update = dig(json, "params", "update");
    const data = isObject(update) && "terminalId" in update ? terminalDataIn(update) : undefined;
    let isChanged = credentials.changed;
    const noting = (text: string, clean: string): string => {
      isChanged ||= clean !== text;
      return clean;
    };
    const cleared = (value: unknown, key: string): unknown => {
      if (key === "text" && value === streamed) return value;
      if (typeof value === "string")
        return noting(value, value === data ? this.terminalData(data) : blanked(value, this.spansAt(key, value)));
      if (Array.isArray(value)) return value.map((item) => cleared(item, key));
      if (!isObject(value)) return value;
      const fields = Object.entries(value).map(([name, item]) => {
        if (value === json && name === "method") return [name, item];
        const isPairsValue = name === "value" && typeof value.name === "string" && /^[\w-]+$/.test(value.name);
        return [noting(name, this.name(name)), cleared(item, isPairsValue ? String(value.name) : name)];
      });
      return Object.fromEntries(fields);
    };
    const clean = cleared(json, "");
    return isChanged ? JSON.stringify(clean) : line;
  }
}
