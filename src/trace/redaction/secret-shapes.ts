// Secrets that can be told by their look alone.

/** How issuers begin their keys, and the least that follows. */
export const ISSUED: [start: string, rest: string][] = [
  ["sk-|sk_|[rw]k_(?:live|test)_|whsec_", "(?=[\\w-]{0,200}[\\dA-Z])[\\w-]{16}"],
  ["gh[pousr]_|github_pat_|gl(?:pat|rt|dt|oas)-|npm_(?![a-z]+_)|pypi-AgE|dckr_pat_", "[\\w-]{20}"],
  ["gsk_|hf_|r8_|xai-|pplx-|nvapi-|csk-|tvly-|fw_|lsv2_[a-z]{2}_|lin_api_|ntn_|dop_v1_|sbp_|dapi", "[A-Za-z\\d]{24}"],
  ["xox[abeprs]-|xapp-", "\\d[\\w-]{10}"],
  ["AIza|GOCSPX-|ya29\\.|1//0|ABSK|bedrock-api-key-|sntrys_|hvs\\.|AGE-SECRET-KEY-", "[\\w-]{24}"],
  ["AKIA|ASIA", "[A-Z\\d]{16}\\b"],
  ["SG\\.", "[\\w-]{22}\\.[\\w-]{22}"],
  ["eyJ", "[\\w-]{8,2000}\\.[\\w-]{2,8000}\\."],
];

const STARTS = ISSUED.map(([start]) => start).join("|");
const LAST_WORD = /(?<=([\w.-]*))/y;
const ISSUED_START = new RegExp(`(?:${STARTS})`, "y");

const SHAPE_HINT = new RegExp(`${STARTS}|://|PRIVATE KEY|ig=|ignature=`);
/** Each of those has one of these in it, which cost far less to look for in every chunk. */
const NOT_PLAIN = /[-_./=]|[A-Z]{2}|eyJ|dapi/;

/** A quick test that every text passes which has one of the shapes. */
export const mayHaveShape = (text: string): boolean => NOT_PLAIN.test(text) && SHAPE_HINT.test(text);

/** Where the last word of a text begins, if it starts as an issuer's keys do. */
export function unfinishedShapeAt(text: string): number | undefined {
  LAST_WORD.lastIndex = text.length;
  const start = text.length - (LAST_WORD.exec(text)?.[1]?.length ?? 0);
  ISSUED_START.lastIndex = start;
  return ISSUED_START.test(text) ? start : undefined;
}

export const KEY_BEGINS = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/;

/** Each has the secret as its one group. A search for any of them takes time in step with the text. */
export const SHAPES = [
  `(?<![\\w-])((?:${ISSUED.map(([start, rest]) => `(?:${start})${rest}`).join("|")})[\\w-]*(?:\\.[\\w-]{16,}){0,4}=*)`,
  `${KEY_BEGINS.source}(?:\\s|\\\\+[rn]){0,9}([A-Za-z\\d+/=][A-Za-z\\d+/=\\s\\\\]{15,20000}[A-Za-z\\d+/=])`,
  // A URL's user, where that is a token, as in a DSN; and the ends of webhooks.
  "://((?=[A-Za-z_-]{0,200}\\d)[\\w-]{20,200})(?::[\\w-]{0,20})?@",
  "(?:hooks\\.slack\\.com/services|discord(?:app)?\\.com/api/webhooks)/([\\w/-]{20,})",
  "[?&](?:sig|[\\w-]{0,10}[Ss]ignature)=([\\w%+/=-]{16,})",
].map((source) => new RegExp(source, "dg"));

/** Whether a whole value seems to have been drawn at random. Ids look so too, so this is not asked of what an agent says. */
export function looksRandom(value: string): boolean {
  // 40 hex digits are a commit.
  if (/^[\da-f]+$/i.test(value)) return value.length >= 32 && value.length !== 40 && /[a-f]/i.test(value);
  if (!/^[\w+][\w+/.~-]{19,}={0,2}$/.test(value) || !/\d/.test(value)) return false;
  // Names and paths stay with one kind of character for a word at a time.
  const changes = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return /[a-z]/.test(value) && /[A-Z]/.test(value) && changes >= value.length / 5;
}
