import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { terminalDataIn } from "../../protocol/v2/items.js";
import type { JsonObject } from "../../support/json.js";
import { show, withLineFeeds } from "../../support/text.js";

/** Reads the output of terminals, which v2 sends in base64. A chunk may end inside a character. */
export class TerminalTexts {
  private readonly decoders = new Map<string, StringDecoder>();

  /** `stream` names the session that the update is of. */
  of(stream: string, update: JsonObject): string | undefined {
    const data = "terminalId" in update ? terminalDataIn(update) : undefined;
    if (data === undefined) return undefined;
    const key = `${stream} ${show(update.terminalId)}`;
    const isChunk = update.sessionUpdate === "terminal_output_chunk";
    const decoder = (isChunk && this.decoders.get(key)) || new StringDecoder();
    this.decoders.set(key, decoder);
    return withLineFeeds(stripVTControlCharacters(decoder.write(Buffer.from(data, "base64"))));
  }
}
