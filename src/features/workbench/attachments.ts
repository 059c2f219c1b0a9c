// What the person attaches to a prompt, as the content blocks that a client would send.
import { isUtf8 } from "node:buffer";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { isInside } from "../../client/services/files.js";
import type { Connection } from "../../drive/connection.js";
import { CONTENT_CAPABILITIES } from "../../protocol/accessors.js";
import { UsageError } from "../../support/errors.js";
import { show } from "../../support/text.js";

/** A file from the browser with its bytes, or with none a link to one in the workspace. */
export interface Attachment {
  name: string;
  mimeType?: string;
  base64?: string;
}

function blockOf({ name, mimeType = "", base64 }: Attachment, cwd: string): ContentBlock {
  const path = resolve(cwd, name);
  if (!isInside(cwd, path)) throw new UsageError(`${show(name)} is not in the workspace.`);
  const uri = pathToFileURL(path).href;
  if (base64 === undefined) return { type: "resource_link", uri, name: basename(path) };
  const [kind] = mimeType.split("/");
  if (kind === "image" || kind === "audio") return { type: kind, mimeType, data: base64 };
  const bytes = Buffer.from(base64, "base64");
  const content = isUtf8(bytes) ? { text: bytes.toString() } : { blob: base64 };
  return { type: "resource", resource: { uri, ...(mimeType && { mimeType }), ...content } };
}

export function blocksOf(text: string, attachments: Attachment[], agent: Connection, cwd: string): ContentBlock[] {
  const blocks = attachments.map((attachment) => {
    const block = blockOf(attachment, cwd);
    const capability =
      CONTENT_CAPABILITIES.has(block.type) && `promptCapabilities.${CONTENT_CAPABILITIES.get(block.type)}`;
    if (capability && !agent.supports(capability))
      throw new UsageError(
        `The agent does not advertise ${capability}, so no client would send it ${show(attachment.name)}.`,
      );
    return block;
  });
  return text === "" ? blocks : [{ type: "text", text }, ...blocks];
}
