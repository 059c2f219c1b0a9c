// A command that the user asked for, to set a test up. What goes wrong with it is never the agent's fault.
import { clip, shellLine, show, tailOf, withoutColours } from "../support/text.js";
import type { Launch } from "./agent/launch.js";
import { RunningCommand } from "./command.js";

const OUTPUT_KEPT = 1_000_000;
const OUTPUT_QUOTED = 600;

export class OwnCommand {
  private constructor(
    readonly running: RunningCommand,
    readonly line: string,
    private readonly printed: { text: string },
  ) {}

  /** A program that cannot start is a usage error. */
  static async start(launch: Launch, { keepsInput = false } = {}): Promise<OwnCommand> {
    const printed = { text: "" };
    const running = await RunningCommand.start(
      launch,
      (piece) => {
        printed.text += piece;
        if (printed.text.length > 2 * OUTPUT_KEPT) printed.text = tailOf(printed.text, OUTPUT_KEPT);
      },
      keepsInput,
    );
    return new OwnCommand(running, clip(shellLine(launch.command), 300), printed);
  }

  /** The end of its stdout and stderr together. */
  get output(): string {
    return tailOf(this.printed.text, OUTPUT_KEPT);
  }

  /** Such as "exited with code 1". Nothing while it runs. */
  get ending(): string | undefined {
    const { exit } = this.running;
    return exit && (exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`);
  }

  /** A sentence without its full stop. */
  get lastWords(): string {
    const text = tailOf(withoutColours(this.printed.text).trimEnd(), OUTPUT_QUOTED);
    return text === "" ? "It printed nothing" : `Its last output was ${show(text, OUTPUT_QUOTED + 1)}`;
  }
}
