import cancelRequest from "./cancel-request.js";
import envelope from "./envelope.js";
import errorCode from "./error-code.js";
import errorMessage from "./error-message.js";
import malformedReply from "./malformed-reply.js";
import notificationReply from "./notification-reply.js";
import oneReply from "./one-reply.js";
import requestId from "./request-id.js";
import requestRefused from "./request-refused.js";
import reservedCode from "./reserved-code.js";
import responseId from "./response-id.js";
import survives from "./survives.js";
import unknownFields from "./unknown-fields.js";

export const jsonrpcRules = [
  envelope,
  responseId,
  oneReply,
  notificationReply,
  requestId,
  requestRefused,
  errorCode,
  errorMessage,
  reservedCode,
  survives,
  cancelRequest,
  malformedReply,
  unknownFields,
];
