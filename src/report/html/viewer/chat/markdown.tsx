import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChildren, h, type JSX } from "preact";
import { Text } from "../text.js";
import { type Draw, LongText } from "./long-text.js";

const parser = new MarkdownIt({ html: false, linkify: true });
// Which addresses become links is decided below, where the others are shown as text.
parser.validateLink = () => true;

/** Emphasis may nest without end, which the parser's own limit does not cover. */
const DEEPEST = 100;

const isWebAddress = (address: string): boolean => /^https?:\/\//i.test(address);

export function Link({ address, children }: { address: string; children: ComponentChildren }): JSX.Element {
  return isWebAddress(address) ? (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  ) : (
    <span>{children}</span>
  );
}

const addressOf = (token: Token, name: string): JSX.Element => (
  <span class="dim">
    {" ("}
    <Text>{parser.normalizeLinkText(String(token.attrGet(name) ?? ""))}</Text>)
  </span>
);

function leafOf(token: Token): ComponentChildren {
  const { type, content, children } = token;
  const text = <Text>{content}</Text>;
  if (type === "inline") return nodesOf(children ?? []);
  if (type === "softbreak" || type === "hardbreak") return <br />;
  if (type === "hr") return <hr />;
  if (type === "code_inline") return <code>{text}</code>;
  if (type === "fence" || type === "code_block") return <pre>{text}</pre>;
  if (type !== "image") return text;
  return (
    <span class="chat-chip">
      <b>image</b> {text}
      {addressOf(token, "src")}
    </span>
  );
}

function branchOf(token: Token, children: ComponentChildren[]): ComponentChildren {
  const { tag, hidden, markup, level } = token;
  if (hidden) return children;
  if (tag === "a") {
    const address = String(token.attrGet("href") ?? "");
    const isSpeltOut = markup === "linkify" || markup === "autolink";
    return [
      <Link key="link" {...{ address, children }} />,
      !isWebAddress(address) && !isSpeltOut && addressOf(token, "href"),
    ];
  }
  // An agent's headings are no part of the page's outline.
  if (/^h\d$/.test(tag)) return h("p", { class: `chat-heading ${tag}`, dir: "auto" }, children);
  const isOutermostBlock = token.block && level === 0;
  const align = /left|center|right/.exec(String(token.attrGet("style")))?.[0];
  return h(tag, { dir: isOutermostBlock ? "auto" : undefined, start: token.attrGet("start"), class: align }, children);
}

function nodesOf(tokens: Token[]): ComponentChildren[] {
  const open: { token: Token; outer: ComponentChildren[] }[] = [];
  let nodes: ComponentChildren[] = [];
  for (const token of tokens) {
    if (token.nesting === 0) nodes.push(leafOf(token));
    else if (token.level > DEEPEST) continue;
    else if (token.nesting === 1) {
      open.push({ token, outer: nodes });
      nodes = [];
    } else {
      const { token: opening, outer } = open.pop() as (typeof open)[number];
      outer.push(branchOf(opening, nodes));
      nodes = outer;
    }
  }
  return nodes;
}

const draw: Draw = (text, open) => nodesOf(parser.parse(open ? `${open}\n${text}` : text, {}));

/** An agent's Markdown, which loads nothing and in which HTML stays text. */
export function Markdown({ text }: { text: string }): JSX.Element {
  return (
    <div class="chat-markdown">
      <LongText text={text} draw={draw} />
    </div>
  );
}
