// Where secrets are found: in variables, in command lines, and in text.
import { REDACTED } from "../events.js";
import { SHORTEST_SECRET } from "./known-secrets.js";
import { asVariable, isPasswordName, isSecretName, isStrongName, NAME_HINT } from "./secret-names.js";
import { looksRandom, mayHaveShape, SHAPES } from "./secret-shapes.js";
import { merged, replaceSpans, type Span, textsAt } from "./spans.js";

/** In `settings`, a telling name is enough. `output` has prose and code too, so there the value must look the part. */
export type Origin = "settings" | "output";

/** Quotes have backslashes before them in JSON that is itself inside a string. */
const NAMED = /(?<![\w.-])(?:([\w.-]{1,100})\\{0,7}["']?([ \t]{0,40}(?:=>|:=|[:=])[ \t]{0,40})|(--[\w-]{1,60}) (?!-))/g;
const QUOTED = /(\\{0,7}["'`])((?:(?!\1)(?:\\\\|\\?[^\n])){1,8000}?)\1/dy;
/** It is no list, object or <placeholder>, and ends where the next pair of a query or a connection string begins. */
const BARE =
  /\\{0,7}["'`]?(?:(?:Bearer|Basic|Token) +)?(?![[{]|<[\w -]{1,60}>)((?:(?![,;&][\w.-]{1,40}=)[^\s"'`\\]){1,8000})/dy;
const SCHEME = /^(Bearer|Basic|Token) +/;
const BEARER = /\bBearer +([\w.~+/=-]+)/dg;
const IN_URL = /:\/\/([^\s/:@"']{0,200}:([^\s/"']{1,2000}))@/dg;
const IN_NETRC = /(?:\blogin[ \t]{1,9}\S{1,200}[ \t]|^)[ \t]{0,20}password[ \t]{1,9}([^\s=:]\S*)\r?$/dgm;
const LONG_WORD = /(?<![\w+/.~-])[\w+/.~-]{20,4000}={0,2}(?![\w+/.~-])/g;
const LONGEST_REREAD = 64;

/** A count, as of tokens; a word that stands in a secret's place; or a reference to the variable that holds it. */
const HARMLESS =
  /^(true|false|null|nil|none|undefined|yes|no|on|off|(un)?set|required|optional|missing|invalid|string|oauth2?|basic|bearer|token|(sk-)?dummy([_-](api[_-]?)?key)?|[*.…]+)$/i;
const REFERENCE = /^([A-Z]+(_[A-Z]+)+$|\$[A-Z_]+$|\$?\{[\w:]+\}(\/|$)|<[\w -]+>$)/;

/** In what an agent says, a telling name may also be given a place or a figure. */
const ABOUT_A_SECRET = /^((~|\.{1,2})?\/|[A-Za-z]:\\|(https?|file):\/\/|[\d.,:_/%TZkKM-]+$)/;

function isHarmless(value: string, name = ""): boolean {
  if (/^\d{1,7}$/.test(value)) return !isPasswordName(name);
  return value === "" || HARMLESS.test(value) || REFERENCE.test(value) || value.includes(REDACTED.slice(0, -1));
}

/** Whether a value that is given to a name is a secret. `isLoose`: it has no quotes, and could be prose or code. */
export function isSecretValue(name: string, value: string, origin: Origin, isLoose = false): boolean {
  if (!isSecretName(name) || isHarmless(value, name)) return false;
  if (origin === "settings") return true;
  if (!isPasswordName(name) && ABOUT_A_SECRET.test(value)) return false;
  const hasDigit = /\d/.test(value);
  if (!isStrongName(name) && !isPasswordName(name)) return hasDigit && /^[\w+=.~:-][\w+/=.~:-]{11,}$/.test(value);
  if (!isLoose) return value.length >= 4;
  return (
    value.length >= 6 && !/^[\w.]+[([]|^[[{(]/.test(value) && (hasDigit || isPasswordName(name) || value.length >= 20)
  );
}

/** The value that starts at a place, without its quotes or the punctuation that follows it. */
function valueAt(text: string, start: number): { span: Span; isQuoted: boolean } | undefined {
  QUOTED.lastIndex = BARE.lastIndex = start;
  const quoted = QUOTED.exec(text)?.indices?.[2];
  if (quoted)
    return { span: [quoted[0] + (SCHEME.exec(text.slice(...quoted))?.[0].length ?? 0), quoted[1]], isQuoted: true };
  const span = BARE.exec(text)?.indices?.[1];
  if (!span) return undefined;
  while (span[1] > span[0] && ",;.)}]".includes(text.charAt(span[1] - 1))) span[1]--;
  return { span, isQuoted: false };
}

function namedIn(text: string, origin: Origin): Span[] {
  const spans: Span[] = [];
  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match; match = NAMED.exec(text)) {
    const [, key, sign = " ", name = key ?? ""] = match;
    const found = isSecretName(name) ? valueAt(text, NAMED.lastIndex) : undefined;
    if (!found) continue;
    const isSecret = isSecretValue(name, text.slice(...found.span), origin, !found.isQuoted && sign !== "=");
    if (isSecret) spans.push(found.span);
    NAMED.lastIndex = Math.max(NAMED.lastIndex, found.span[1] - (isSecret ? 0 : LONGEST_REREAD));
  }
  return spans;
}

const groupsIn = (text: string, pattern: RegExp): Span[] =>
  [...text.matchAll(pattern)].map(({ indices }) => indices?.[1] as Span);

/** A quick test that every text passes in which `spansInText` finds something. */
export const mayShowSecrets = (text: string): boolean => NAME_HINT.test(text) || mayHaveShape(text);

/** Where a text has a secret: by its shape, by the name that it is given to, as a bearer token, or in a URL. */
export function spansInText(text: string, origin: Origin): Span[] {
  if (!mayShowSecrets(text)) return [];
  const bearers = (text.includes("Bearer") ? groupsIn(text, BEARER) : []).filter((span) =>
    isSecretValue("token", text.slice(...span), origin, true),
  );
  if (!mayHaveShape(text)) return merged([...namedIn(text, origin), ...bearers]);
  // With its user, a password too short to look for by itself is long enough.
  const passwords = [...text.matchAll(IN_URL)].flatMap(({ 2: password = "", indices }) =>
    isHarmless(password, "password") ? [] : [indices?.[password.length < 8 ? 1 : 2] as Span],
  );
  return merged([
    ...namedIn(text, origin),
    ...bearers,
    ...passwords,
    ...SHAPES.flatMap((shape) => groupsIn(text, shape)),
  ]);
}

/** A value is too short to be told from a word for so long at most, and a URL's password is known only by its @. */
const OPEN_VALUE =
  /(?<![\w.-])(?:([\w.-]{1,100})\\{0,7}["']?[ \t]{0,40}(?:=>|:=|[:=])[ \t]{0,40}|(--[\w-]{1,60}|Bearer) )\\{0,7}["'`]?(?=([^\s"'`]{1,19})$)/g;
const OPEN_URL = /:\/\/(?:[^\s/:@"']{0,200}:)?([^\s/"'@]{1,2000})$/;
const OPEN_LOOKED_AT = 2300;

/** Where a text ends in a value that may turn out to be a secret. */
export function unfinishedValueAt(text: string): number | undefined {
  const end = text.slice(-OPEN_LOOKED_AT);
  const named = NAME_HINT.test(end)
    ? [...end.slice(-200).matchAll(OPEN_VALUE)].find(([, key, flag]) => isSecretName(key ?? flag ?? ""))?.[3]
    : undefined;
  const value = (end.includes("://") ? OPEN_URL.exec(end)?.[1] : undefined) ?? named;
  return value === undefined ? undefined : text.length - value.length;
}

export const secretsInText = (text: string): string[] => textsAt(text, spansInText(text, "settings"));

/** A short value is as likely a setting, such as a key to press, unless its name leaves no doubt. */
const isWorthSeeking = (name: string, secret: string): boolean =>
  secret.length >= SHORTEST_SECRET || isStrongName(name) || isPasswordName(name) || secret.includes(":");

/** A folder of settings may have code in it, where a telling name is given expressions. */
export function secretsInFile(text: string): string[] {
  const isSetting = ([start, end]: Span): boolean =>
    /["']/.test(text.charAt(start - 1)) ||
    (/^([@&"']|;\w|[ \t]*(#|\r|\n|$))/.test(text.slice(end, end + 20)) && !/^[\w.]*[([]/.test(text.slice(start, end)));
  const undoubted = new Set(textsAt(text, spansInText(text, "output")));
  const settings = textsAt(text, spansInText(text, "settings").filter(isSetting));
  return [
    ...settings.filter((secret) => undoubted.has(secret) || isWorthSeeking("", secret)),
    ...textsAt(text, groupsIn(text, IN_NETRC)),
  ];
}

/** A file may hold a key under any name, or nothing but the key. */
export const guessesInFile = (text: string): string[] =>
  [...text.matchAll(LONG_WORD)].flatMap(({ 0: word, index }) => {
    const name = /(\w+)["']?\s*[:=]\s*["']?$/.exec(text.slice(Math.max(0, index - 40), index))?.[1] ?? "";
    return looksRandom(word) && !isIdName(name) ? word : [];
  });

/** What is drawn at random, and known by its name to be no secret. */
const isIdName = (name: string): boolean =>
  /(^|_)(U?U?ID|SHA\d*|HASH|DIGEST|CHECKSUM|COMMIT|REV(ISION)?|VERSION|MODEL|INTEGRITY)$/.test(asVariable(name));

/** Where the value of a variable or a flag has secrets. */
export function spansInValue(name: string, value: string): Span[] {
  const isWhole = isSecretValue(name, value, "settings") || (looksRandom(value) && !isIdName(name));
  return [...(isWhole ? [[0, value.length] as Span] : []), ...spansInText(value, "settings")];
}

/** The name that a word of a command line gives its value, or that the flag before it does. */
export function nameAt(words: string[], index: number): { name: string; start: number } {
  const [word = "", before = ""] = [words[index], words[index - 1]];
  const isFlagsValue = /^--?[\w.-]+$/.test(before) && !word.startsWith("--");
  // Base64 ends in = too.
  const pair = isFlagsValue && isSecretName(before) ? null : /^([\w.-]+)=(?=[^=])/.exec(word);
  if (pair) return { name: pair[1] ?? "", start: pair[0].length };
  return { name: isFlagsValue && !/^-\w$/.test(word) ? before : "", start: 0 };
}

/** Where each word of a command line has secrets. */
export function spansByWord(words: string[]): Span[][] {
  return words.map((word, index) => {
    const { name, start } = nameAt(words, index);
    const value = word.slice(start);
    const isLogin = /^(-u|--user)$/.test(name) && /^[^:/]+:\D/.test(value);
    const spans = isLogin ? [[value.indexOf(":") + 1, value.length] as Span] : spansInValue(name, value);
    return spans.map(([from, to]) => [start + from, start + to]);
  });
}

export const secretsInWords = (words: string[]): string[] =>
  spansByWord(words).flatMap((spans, index) =>
    textsAt(words[index] ?? "", spans).filter((secret) => isWorthSeeking(nameAt(words, index).name, secret)),
  );

export function secretsInEnvironment(environment: Record<string, unknown>): string[] {
  return Object.entries(environment).flatMap(([name, value]) =>
    typeof value === "string"
      ? textsAt(value, spansInValue(name, value)).filter((secret) => isWorthSeeking(name, secret))
      : [],
  );
}

/** A command line without its secrets, however short they are. */
export const maskWords = (words: string[]): string[] =>
  spansByWord(words).map((spans, index) => replaceSpans(words[index] ?? "", spans, () => REDACTED));
