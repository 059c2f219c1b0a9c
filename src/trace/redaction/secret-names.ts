// The names of variables, flags and keys whose values are secrets.

/** These give a secret away wherever they end a word, as in PGPASSWORD. */
const STRONG =
  /((API|ACCESS|PRIVATE|SECRET|ACCOUNT|LICEN[CS]E|SIGNING|ENCRYPTION|MASTER)_?KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|AUTHORI[SZ]ATION|COOKIE)S?\d*(_|$)/;
/** These must be a word of their own, and often name something else. PWD alone is the shell's folder. */
const WEAK = /(^|_)(KEY|PASS|PAT|PW|CRED|JWT|BEARER|(?<=_)PWD)S?\d*(_|$)|(^|_)(AUTH|DSN|WEBHOOK(_URL)?)$/;
const PASSWORD = /(PASS(WORD|WD|PHRASE)?|PWD?|SECRET)\d*$/;
/** What is said about a secret, and tokens that only mark a place. */
const NOT_ITSELF = /_(FILE|PATH|DIR|METHOD|TYPE)$|(PROGRESS|PAGE|NEXT|CONTINUATION|CANCELLATION)_?TOKEN$/;

/** Every name above has one of these in it. */
export const NAME_HINT = /key|token|secret|pass|cred|auth|cookie|pat(?!h)|pw|jwt|bearer|dsn|webhook/i;

/** As the name of a variable: `apiKey` and `--api-key` are both API_KEY. */
export const asVariable = (name: string): string =>
  name
    .slice(-200)
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[^A-Za-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .toUpperCase();

function fits(pattern: RegExp, name: string): boolean {
  if (!NAME_HINT.test(name)) return false;
  const variable = asVariable(name);
  return pattern.test(variable) && !NOT_ITSELF.test(variable);
}

export const isStrongName = (name: string): boolean => fits(STRONG, name);
export const isSecretName = (name: string): boolean => isStrongName(name) || fits(WEAK, name);
/** People choose these, so a plain word may be one. */
export const isPasswordName = (name: string): boolean => fits(PASSWORD, name);
