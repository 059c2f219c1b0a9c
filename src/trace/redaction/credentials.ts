import { isLogin, PERSONAL_FIELDS } from "../../protocol/methods.js";
import { dig, isObject, type JsonObject, objectsAt, stringsIn } from "../../support/json.js";
import { REDACTED } from "../events.js";
import { CANARY } from "../marks.js";
import { isSecretName, isStrongName } from "./secret-names.js";
import { maskWords, secretsInText, secretsInWords } from "./secrets.js";

/** Whether a line may have a place that holds credentials. A search that began with the quote would stop at every string. */
export const mayHoldCredentials = (line: string, fromClient: boolean): boolean =>
  line.includes('_meta"') || line.includes(fromClient ? "mcpServers" : 'accounts"');

/** Blanks, in place, the places of a message that hold credentials. Returns the values to look for elsewhere too. */
export function blankCredentials(message: JsonObject, fromClient: boolean): { changed: boolean; secrets: string[] } {
  const found = { changed: false, secrets: [] as string[] };
  const blank = (owner: JsonObject, key: string, isSecretElsewhere: boolean): void => {
    const values = stringsIn(owner[key]);
    if (values.every((value) => value === REDACTED) || values.some((value) => value.includes(CANARY))) return;
    for (const value of values) found.secrets.push(...(isSecretElsewhere ? [value] : []), ...secretsInText(value));
    owner[key] = REDACTED;
    found.changed = true;
  };
  const blankPair = (pair: JsonObject): void =>
    blank(pair, "value", typeof pair.name === "string" && isSecretName(pair.name));
  const blankAll = (holder: unknown): void => {
    if (isObject(holder)) for (const key of Object.keys(holder)) blank(holder, key, isSecretName(key));
  };
  const visit = (value: unknown, inMeta: boolean): void => {
    if (typeof value !== "object" || value === null) return;
    const owner = value as JsonObject;
    if (inMeta && typeof owner.name === "string" && isSecretName(owner.name)) blankPair(owner);
    for (const key of Object.keys(owner)) {
      // A mere "key" may be an id that the conversation needs elsewhere.
      const isSecret = inMeta && (isObject(owner[key]) ? isStrongName(key) : isSecretName(key));
      if (isSecret) blank(owner, key, isStrongName(key));
      else if (inMeta && /headers$/i.test(key) && isObject(owner[key])) blankAll(owner[key]);
      else if (inMeta && /headers$/i.test(key)) objectsAt(owner, key).forEach(blankPair);
      visit(owner[key], inMeta || key === "_meta");
    }
  };

  if (fromClient) {
    const meta = dig(message, "params", "_meta");
    blankAll(isLogin(message.method) ? meta : dig(meta, "cognition.ai/clientEnvironment"));
    for (const server of objectsAt(message, "params", "mcpServers")) {
      [...objectsAt(server, "env"), ...objectsAt(server, "headers")].forEach(blankPair);
      for (const key of ["args", "url"]) {
        const words = stringsIn(server[key]);
        const masked = maskWords(words);
        if (masked.every((word, index) => word === words[index])) continue;
        server[key] = Array.isArray(server[key]) ? masked : masked[0];
        found.secrets.push(...secretsInWords(words));
        found.changed = true;
      }
    }
  }
  for (const account of objectsAt(message.result ?? message.params, "accounts"))
    for (const key of PERSONAL_FIELDS) blank(account, key, false);
  visit(message, false);
  return found;
}
