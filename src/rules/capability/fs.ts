import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";

const CAPABILITIES = new Map([
  ["fs/read_text_file", "fs.readTextFile"],
  ["fs/write_text_file", "fs.writeTextFile"],
]);

export default defineRule({
  id: "capability/fs",
  severity: "error",
  summary: "fs/* is called only where the client offered it",
  harm: "Files cannot be read or written in a client that does not serve them.",
  rank: "broken",
  fix: "Check clientCapabilities.fs first, and use the disk when it is not offered.",
  protocolVersion: 1,
  source: spec("file-system#checking-support"),
  keyword: "MUST",
  covers: ["CLIENTCAP-001"],
  unexercised: "no tool read or changed a file for a client without fs",
  fields: ["/method"],
  reportsEveryFault: true,
  create: ({ report, pass, conversation }) => ({
    agentRequest({ method }) {
      const { offered } = conversation.connection;
      const capability = CAPABILITIES.get(method);
      if (offered && capability && !isOn(offered, capability))
        report({ subject: method, message: `${method} was called, but the client did not offer ${capability}.` });
    },
    turn({ stopReason, toolCalls, modelCalls, connection: { offered } }) {
      const kinds = [...toolCalls.map(({ kind }) => kind), ...modelCalls.flatMap(({ calls = [] }) => calls)];
      const usedFile = kinds.some((kind) => kind === "read" || kind === "write" || kind === "edit");
      if (stopReason && usedFile && offered && !isOn(offered, "fs.writeTextFile")) pass();
    },
  }),
});
