// An agent's instructions to its model may be confidential, and may stand in a message of any role.
// So a trace quotes a request only where it holds our own words.
import { createHash } from "node:crypto";
import { clip, squeezed } from "../support/text.js";
import type { PartOutline, RequestOutline } from "../trace/outline.js";
import type { ModelReply } from "./reply.js";
import type { Part, ProviderRequest } from "./request.js";
import { searchIn, without } from "./wrapping.js";

const QUOTED_LENGTH = 200;
const RECENT = 20;
/** So much of the start of a text, without the rest, is an excerpt. */
const EXCERPT = 20;

/** Agents trim and re-indent what they store. */
const keyOf = (text: string): string => createHash("sha1").update(squeezed(text)).digest("base64");

/** The prompts and the replies of one workspace. */
export class ScriptedTexts {
  /** What may be quoted of each text. */
  private readonly quotes = new Map<string, string>();
  private readonly callIds = new Set<string>();
  private recent: string[] = [];
  /** The latest prompts and answers. */
  private said: string[] = [];
  /** The texts of the latest request that hold no excerpt. */
  private plain = new Set<string>();

  /** `sent` is the text in which the agent passed a prompt on, and `signs` are the prompt's text and its marks. */
  addPrompt(sent: string, signs: string[]): void {
    const own = signs.find((sign) => sign !== "" && sent.includes(sign));
    if (own === undefined) return;
    this.noteSaid(own);
    const [before, after] = [!sent.trimStart().startsWith(own), !sent.trimEnd().endsWith(own)];
    this.quotes.set(keyOf(sent), clip(`${before ? "…" : ""}${own}${after ? "…" : ""}`, QUOTED_LENGTH));
  }

  addReply({ tokens, reasoning, calls }: ModelReply): void {
    const texts = [tokens.join(""), reasoning.join(""), ...calls.map(({ input }) => JSON.stringify(input))];
    for (const text of texts) this.quotes.set(keyOf(text), clip(text, QUOTED_LENGTH));
    for (const { id } of calls) this.callIds.add(id);
    this.recent = [...this.recent, ...texts.filter(Boolean)].slice(-RECENT);
    this.noteSaid(tokens.join(""));
  }

  /** Whether a text of the agent's own holds an excerpt of a prompt or an answer, as a summary that it wrote does. */
  areAbridgedIn({ messages }: ProviderRequest): boolean {
    const longestFirst = this.said.toSorted((a, b) => b.length - a.length);
    const starts = [...new Set(this.said.map((text) => text.slice(0, EXCERPT)))];
    const holdsExcerpt = (text: string): boolean => {
      if (this.said.some((own) => own.includes(text.trim()))) return false;
      const charactersAfter = searchIn(without(text, longestFirst));
      return starts.some((start) => charactersAfter(start) !== undefined);
    };
    const texts = messages.flatMap(({ parts }) =>
      parts.flatMap(({ kind, text = "" }) => (kind === "text" ? text : [])),
    );
    // A whole prompt that is no longer among the latest would pass for an excerpt of one that begins alike.
    const excerpts = texts.filter((text) => !this.plain.has(text) && holdsExcerpt(text));
    this.plain = new Set(texts);
    for (const text of excerpts) this.plain.delete(text);
    return excerpts.length > 0;
  }

  /** The outline, with the agent's own words left out. The results of our calls stay, since rules read them. */
  quotedIn(outline: RequestOutline, { messages }: ProviderRequest): RequestOutline {
    let hasBegun = false;
    const quoted = (shape: PartOutline, part: Part | undefined, isSystem: boolean): PartOutline => {
      const isOurCall = part?.id !== undefined && this.callIds.has(part.id);
      const head = isSystem || !shape.head ? undefined : isOurCall ? shape.head : this.quoteOf(part?.text ?? "");
      hasBegun ||= isOurCall || head !== undefined;
      return { ...shape, head, ...(!hasBegun && { tail: undefined, resultHead: undefined }) };
    };
    return {
      ...outline,
      messages: outline.messages.map((message, index) => {
        hasBegun ||= index === outline.promptAt;
        const parts = message.parts.map((shape, at) =>
          quoted(shape, messages[index]?.parts[at], message.role === "system"),
        );
        return { ...message, parts };
      }),
    };
  }

  private noteSaid(text: string): void {
    if (text.length > EXCERPT && !this.said.includes(text)) this.said = [...this.said, text].slice(-RECENT);
  }

  private quoteOf(text: string): string | undefined {
    const key = keyOf(text);
    // A cancel leaves the start of a reply.
    if (!this.quotes.has(key) && this.recent.some((own) => own.includes(text.trim())))
      this.quotes.set(key, clip(text, QUOTED_LENGTH));
    return this.quotes.get(key);
  }
}
