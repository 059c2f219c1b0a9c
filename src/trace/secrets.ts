// Where secrets are found: in variables, in command lines, and in text that assigns them.
import { REDACTED } from "./events.js";

/** These give a secret away wherever they end a word, as in PGPASSWORD. The others must be a word of their own. */
const STRONG_NAME = /(API_?KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|AUTHORIZATION|COOKIE)S?\d*([_./-]|$)/i;
const WEAK_NAME = /(^|[_./-])(KEY|PASS|PAT|PWD(?<=[_-]PWD))S?\d*([_./-]|$)/i;

const ASSIGNED = /([\w.-]{1,64})\\?["']?\s{0,3}[:=](?=\s{0,3}\\?["']?(?:(?:Bearer|Basic|Token) +)?([^\s"'&,;\\]+))/g;
const BEARER = /\bBearer +([^\s"',;\\]+)/g;
const IN_URL = /:\/\/([^\s/:@"']{0,200}):([^\s/@"']{1,2000})@/g;

const inWords = (name: string): string => name.slice(0, 200).replace(/([a-z])([A-Z])/g, "$1_$2");

export const isStrongName = (name: string): boolean => STRONG_NAME.test(inWords(name).replaceAll("-", "_"));
export const isSecretName = (name: string): boolean => isStrongName(name) || WEAK_NAME.test(inWords(name));

const isSecretFlag = (word = ""): boolean => /^--?[\w-]+$/.test(word) && isSecretName(word);
/** A count, as of tokens, or the name of the variable that holds the secret. */
const isHarmless = (value: string): boolean =>
  /^(\d{1,7}|[A-Z]+(_[A-Z]+)+|true|false)$/.test(value) || value === REDACTED;

/** The secrets that a text assigns to a telling name, gives as a bearer token, or holds as the password of a URL. */
export function secretsInText(text: string): string[] {
  const assigned = [...text.matchAll(ASSIGNED)].flatMap(([, name = "", value = ""]) =>
    isSecretName(name) ? value : [],
  );
  const bearers = [...text.matchAll(BEARER)].map(([, token = ""]) => token);
  // With its user, a password too short to look for by itself is long enough.
  const passwords = [...text.matchAll(IN_URL)].flatMap(([, user, password = ""]) =>
    password.length < 8 ? `//${user}:${password}@` : password,
  );
  return [...assigned, ...bearers, ...passwords].filter((value) => !isHarmless(value));
}

/** The secrets in each word of a command line. */
export function secretsByWord(words: string[]): string[][] {
  return words.map((word, index) => {
    const [, name = "", value = ""] = /^([\w.-]+)=(.+)$/s.exec(word) ?? [];
    const isFlagsValue = isSecretFlag(words[index - 1]) && !word.startsWith("-");
    const whole = isFlagsValue ? [word] : isSecretName(name) ? [value] : [];
    return [...whole.filter((secret) => !isHarmless(secret)), ...secretsInText(word)];
  });
}

export function secretsInEnvironment(environment: Record<string, string | undefined>): string[] {
  return Object.entries(environment).flatMap(([name, value = ""]) => [
    ...(isSecretName(name) ? [value] : []),
    ...secretsInText(value),
  ]);
}

/** A command line without its secrets, however short they are. */
export function maskWords(words: string[]): string[] {
  const mask = (word: string, secret: string): string => {
    const at = word.lastIndexOf(secret);
    if (secret.length >= 8 && !secret.startsWith("//")) return word.replaceAll(secret, REDACTED);
    return at < 0
      ? word
      : word.slice(0, at) + (secret.startsWith("//") ? `//${REDACTED}@` : REDACTED) + word.slice(at + secret.length);
  };
  return secretsByWord(words).map((secrets, index) => [...new Set(secrets)].reduce(mask, words[index] ?? ""));
}
