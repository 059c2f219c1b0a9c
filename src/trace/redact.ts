import { readLine } from "../protocol/message.js";
import { dig, isObject, type JsonObject, objectsAt, stringsIn } from "../support/json.js";
import { CANARY, type TraceEvent } from "./events.js";

const REDACTED = "[redacted]";
const SECRET_NAME = /(^|[_-])(API_?KEY|KEY|TOKEN|SECRET|PASS(WORD|WD)?|PAT|CREDENTIALS?|AUTHORIZATION|COOKIE)([_-]|$)/i;
/** Shorter values would match ordinary protocol text. */
const SHORTEST_SECRET = 8;

function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name.replace(/([a-z])([A-Z])/g, "$1_$2"));
}

/** Removes secrets from events before they are judged, saved or shown. */
export class Redactor {
  private secrets: string[] = [];

  constructor(...environments: Record<string, string | undefined>[]) {
    for (const [name, value] of environments.flatMap(Object.entries)) if (isSecretName(name)) this.learn(value);
  }

  text(text: string): string {
    let clean = text;
    for (const secret of this.secrets) if (clean.includes(secret)) clean = clean.replaceAll(secret, REDACTED);
    return clean;
  }

  /** Also hides what follows a flag such as `--api-key`. */
  words(words: string[]): string[] {
    const isSecretFlag = (word = ""): boolean => /^--[\w-]+$/.test(word) && isSecretName(word);
    return words.map((word, index) => {
      const [name = ""] = word.split("=");
      if (word !== name && isSecretFlag(name)) return `${name}=${REDACTED}`;
      return isSecretFlag(words[index - 1]) && !word.startsWith("-") ? REDACTED : this.text(word);
    });
  }

  /** Changes the event in place. */
  event(event: TraceEvent): void {
    if (event.event !== undefined) {
      const fields = event as unknown as JsonObject;
      for (const key of ["text", "toolResult", "reason"]) {
        if (typeof fields[key] === "string") fields[key] = this.text(fields[key]);
      }
      if (event.event === "orphans") event.commands = event.commands.map((command) => this.text(command));
      return;
    }
    event.line = this.text(event.from === "client" ? this.hideCredentials(event.line) : event.line);
    if (event.base64 && event.line.includes(REDACTED)) event.base64 = this.bytes(event.base64);
  }

  private bytes(base64: string): string {
    let clean = Buffer.from(base64, "base64").toString("latin1");
    for (const secret of this.secrets) clean = clean.replaceAll(Buffer.from(secret).toString("latin1"), REDACTED);
    return Buffer.from(clean, "latin1").toString("base64");
  }

  private learn(value: string | undefined): void {
    // Replacing a bare number would break the JSON around it.
    if (!value || value.length < SHORTEST_SECRET || value.includes(CANARY) || /^[\d.]+$/.test(value)) return;
    const forms = [value, JSON.stringify(value).slice(1, -1), value.replace(/^(Bearer|Basic) (?=.{8})/, "")];
    this.secrets = [...new Set([...this.secrets, ...forms])].sort((a, b) => b.length - a.length);
  }

  /** Blanks the places where a client sends credentials. The line is rewritten only if it has any. */
  private hideCredentials(line: string): string {
    if (!/authenticate|mcpServers|clientEnvironment/.test(line)) return line;
    const original = readLine(line).json;
    if (!original) return line;
    const message = structuredClone(original);
    const meta = dig(message, "params", "_meta");
    const holder = message.method === "authenticate" ? meta : dig(meta, "cognition.ai/clientEnvironment");
    let changed = false;
    const hide = (owner: JsonObject, key: string, secretElsewhere: boolean): void => {
      const values = stringsIn(owner[key]);
      if (values.some((value) => value.includes(CANARY))) return;
      if (secretElsewhere) for (const value of values) this.learn(value);
      owner[key] = REDACTED;
      changed = true;
    };
    if (isObject(holder)) for (const key of Object.keys(holder)) hide(holder, key, isSecretName(key));
    for (const server of objectsAt(message, "params", "mcpServers")) {
      for (const pair of [...objectsAt(server, "env"), ...objectsAt(server, "headers")]) {
        hide(pair, "value", typeof pair.name === "string" && isSecretName(pair.name));
      }
    }
    return changed ? JSON.stringify(message) : line;
  }
}
