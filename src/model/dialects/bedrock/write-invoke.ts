// Claude on Bedrock's InvokeModel: Anthropic's events, each inside one of AWS's.
import type { ReplyWriter } from "../../reply.js";
import { anthropicEvents, anthropicWriter } from "../anthropic/write.js";
import { STREAM_ERROR } from "../endings.js";
import { AWS_EVENT_STREAM, awsMessage } from "./event-stream.js";
import { bedrockWriter } from "./write.js";

export const bedrockInvokeWriter: ReplyWriter = {
  ...anthropicWriter,
  stream: (reply, asked) => ({
    contentType: AWS_EVENT_STREAM,
    ...anthropicEvents(reply, asked, (event) => {
      if (event.type === "ping") return [];
      if (event.type === "error")
        return [awsMessage("exception", "internalServerException", { message: STREAM_ERROR })];
      return [awsMessage("event", "chunk", { bytes: Buffer.from(JSON.stringify(event)).toString("base64") })];
    }),
  }),
  error: bedrockWriter.error,
};
