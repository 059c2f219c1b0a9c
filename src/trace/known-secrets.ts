import { requireOwn } from "../support/package.js";
import { REDACTED } from "./events.js";
import { CANARY, MCP_CANARY } from "./marks.js";

/** Shorter values would match ordinary text. */
const SHORTEST_SECRET = 8;
/** A cut may leave a piece of a secret. Its start or its end is removed from this length on. */
const SHORTEST_PIECE = 4;
const MOST_FORMS = 5000;

const MARKS = new RegExp(`(${CANARY}[\\w-]*)`);

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
const asAscii = (text: string): string =>
  text.replace(/[\u0080-\uffff]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** What the protocol or the harness itself says is no secret, whatever a variable that holds it is called. */
function isPublic(value: string): boolean {
  const vocabulary = requireOwn("#dist/vocabulary.json") as string;
  return vocabulary.includes(value) || value.includes(CANARY) || value.includes(REDACTED) || MCP_CANARY.includes(value);
}

/** A path that begins with a secret is still an absolute one afterwards. */
const standInFor = (secret: string): string => (/^(\/|[A-Za-z]:[\\/]+)/.exec(secret)?.[0] ?? "") + REDACTED;

/** A secret that happens to overlap one of the harness's marks must not take it along. */
function aroundMarks(text: string, change: (part: string) => string): string {
  if (!text.includes(CANARY)) return change(text);
  return text
    .split(MARKS)
    .map((part, index) => (index % 2 === 1 ? part : change(part)))
    .join("");
}

/** The values that are known to be secret, in each form in which they may turn up. */
export class KnownSecrets {
  private forms: string[] = [];

  learn(values: string[]): void {
    const parts = values.flatMap((value) => [
      value,
      value.replace(/^(Bearer|Basic) /, ""),
      ...value.split(/\r?\n|\\n/).map((line) => line.trim()),
    ]);
    const forms = [...new Set(parts)]
      .filter((part) => part.length >= SHORTEST_SECRET && !/^-----[A-Z ]+-----$/.test(part) && !isPublic(part))
      .flatMap((part) => [
        part,
        escaped(part),
        escaped(escaped(part)),
        asAscii(escaped(part)),
        escaped(part).replaceAll("/", "\\/"),
      ]);
    if (forms.length > 0 && this.forms.length < MOST_FORMS)
      this.forms = [...new Set([...this.forms, ...forms])].sort((a, b) => b.length - a.length);
  }

  areIn(text: string): boolean {
    for (const form of this.forms) if (text.includes(form)) return true;
    return false;
  }

  remove(text: string): string {
    return aroundMarks(text, (part) => this.replaceIn(part));
  }

  private replaceIn(text: string): string {
    let clean = text;
    for (const form of this.forms) if (clean.includes(form)) clean = clean.replaceAll(form, standInFor(form));
    return clean;
  }

  /** For text that may have been shortened: also removes what is left of a secret on either side of each "…". */
  removeWithPieces(text: string): string {
    const parts = this.remove(text).split("…");
    return parts
      .map((part, index) => {
        const tail = index < parts.length - 1 ? this.pieceLength(part, "end") : 0;
        const rest = part.slice(0, part.length - tail);
        const head = index > 0 ? this.pieceLength(rest, "start") : 0;
        return (head ? REDACTED : "") + rest.slice(head) + (tail ? REDACTED : "");
      })
      .join("…");
  }

  removeFromBytes(base64: string): string {
    // A secret may itself be base64, and would then stand in the encoded text as it is.
    const decoded = this.forms.filter((form) => base64.includes(form)).map((form) => Buffer.from(form, "base64"));
    const secrets = [...this.forms.map((form) => Buffer.from(form)), ...decoded];
    const clean = aroundMarks(Buffer.from(base64, "base64").toString("latin1"), (part) =>
      secrets.reduce((text, bytes) => text.replaceAll(bytes.toString("latin1"), REDACTED), part),
    );
    return Buffer.from(clean, "latin1").toString("base64");
  }

  /** How much of one end of a text is part of a secret. */
  private pieceLength(text: string, side: "start" | "end"): number {
    let longest = 0;
    for (let length = SHORTEST_PIECE; length <= text.length; length++) {
      const piece = side === "end" ? text.slice(-length) : text.slice(0, length);
      const holders = this.forms.filter((form) => form.includes(piece));
      if (holders.length === 0) break;
      if (
        length >= SHORTEST_SECRET ||
        holders.some((form) => (side === "end" ? form.startsWith(piece) : form.endsWith(piece)))
      )
        longest = length;
    }
    return longest;
  }
}
