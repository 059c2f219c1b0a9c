import type { AgentMessage } from "../../session/signals.js";

/** For a judge that never looks at a chunk's text, and returns whether the message was sound. */
export function unlessLikeSoundOne(judge: (message: AgentMessage) => boolean): (message: AgentMessage) => void {
  let sound: object | undefined;
  return (message) => {
    if (message.pattern === undefined || message.pattern !== sound)
      sound = judge(message) ? message.pattern : undefined;
  };
}
