import { stripVTControlCharacters } from "node:util";
import { LIMITS } from "../../support/limits.js";
import type { TerminalWays } from "../profiles/profile.js";

const isInsideCharacter = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** What a command has printed, as one client keeps it. */
export class TerminalOutput {
  private readonly limit: number;
  private text = "";
  private hasLost = false;

  constructor(
    private readonly ways: TerminalWays,
    limit: unknown,
  ) {
    const wanted = typeof limit === "number" && limit >= 0 ? limit : ways.outputByteLimit;
    this.limit = Math.min(wanted ?? Number.POSITIVE_INFINITY, LIMITS.terminalOutputBytes);
  }

  add(piece: string): void {
    // A character has a byte at least, so this keeps enough. Cutting only now and then keeps the cost linear.
    const room = LIMITS.terminalOutputBytes;
    if (this.text.length < 2 * room) this.text += piece;
    else {
      this.hasLost = true;
      if (this.ways.keeps === "end") this.text = this.text.slice(-room) + piece;
    }
  }

  read(): { output: string; truncated: boolean } {
    const { screenLines, keeps } = this.ways;
    const whole = screenLines ? onScreen(this.text, screenLines) : this.text;
    const bytes = Buffer.from(whole);
    if (bytes.length <= this.limit) return { output: whole, truncated: this.hasLost };
    let cut = keeps === "end" ? bytes.length - this.limit : this.limit;
    while (isInsideCharacter(bytes[cut])) cut += keeps === "end" ? 1 : -1;
    if (keeps === "end") return { output: bytes.toString("utf8", cut), truncated: true };
    const start = bytes.toString("utf8", 0, cut);
    return { output: start.includes("\n") ? start.slice(0, start.lastIndexOf("\n")) : start, truncated: true };
  }
}

function onScreen(text: string, leastLines: number): string {
  const lines = stripVTControlCharacters(text).split(/\r*\n/);
  return lines.join("\n") + "\n".repeat(Math.max(0, leastLines - lines.length));
}
