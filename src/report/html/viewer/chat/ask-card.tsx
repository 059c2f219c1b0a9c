import type { ComponentChildren, JSX } from "preact";
import { Text } from "../text.js";
import type { ChatItem, FormField, PermissionOption } from "./data.js";
import { Link } from "./markdown.js";

interface AskProps {
  item: ChatItem;
  client: string;
  /** Live controls, which take the place of the options or the fields. */
  controls: ComponentChildren;
}

/** A permission request or a form, with what was answered. */
export function AskCard({ item, client, controls }: AskProps): JSX.Element {
  const { type, title, text, url, options = [], fields = [], answer, isOpen } = item;
  const hidden = options.filter(({ isHidden }) => isHidden);
  return (
    <div class="chat-card chat-ask" data-open={isOpen || undefined}>
      <p class="chat-title">
        <span class="chat-kind">{type}</span>{" "}
        <b dir="auto">
          <Text>{title}</Text>
        </b>{" "}
        <span class="chat-status">
          <Text>{answer ?? (controls ? "waiting for you" : "not answered")}</Text>
        </span>
      </p>
      {text && (
        <p class="chat-plain" dir="auto">
          <Text>{text}</Text>
        </p>
      )}
      {url && (
        <p>
          <Link address={url}>
            <Text>{url}</Text>
          </Link>
        </p>
      )}
      {controls || (
        <>
          {options.length > 0 && <ul class="chat-options">{options.map(drawOption)}</ul>}
          {fields.length > 0 && <dl class="chat-fields">{fields.map(drawField)}</dl>}
        </>
      )}
      {hidden.length > 0 && (
        <p class="chat-dropped">
          {client} does not show <Text>{hidden.map(({ name }) => `“${name}”`).join(" or ")}</Text>.
        </p>
      )}
    </div>
  );
}

function drawOption({ name, kind, isHidden, isChosen }: PermissionOption, index: number): JSX.Element {
  const Tag = isHidden ? "s" : "span";
  return (
    <li key={index} data-chosen={isChosen || undefined}>
      {isChosen && <span class="unseen">Chosen: </span>}
      <Tag dir="auto">
        <Text>{name}</Text>
      </Tag>{" "}
      <small>
        <Text>{kind}</Text>
      </small>
    </li>
  );
}

function drawField({ name, title, description, type, isRequired, choices, value }: FormField): JSX.Element {
  return (
    <div key={name}>
      <dt dir="auto">
        <Text>{title}</Text>{" "}
        <small>
          <Text>
            {[description, choices.join(" / ") || type, isRequired && "required"].filter(Boolean).join(" · ")}
          </Text>
        </small>
      </dt>
      <dd dir="auto">
        <Text>{value}</Text>
      </dd>
    </div>
  );
}
