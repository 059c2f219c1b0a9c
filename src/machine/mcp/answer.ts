import { ERROR, type RpcError } from "../../protocol/jsonrpc.js";
import { FieldPaths } from "../../support/field-paths.js";
import { dig, type JsonObject, objectOr, stringAt } from "../../support/json.js";
import { clip, show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import type { Note } from "./facts.js";
import { flawIn, HANDSHAKE_REVISIONS, invalidParams, isRequest, isStateless, STATELESS_REVISION } from "./requests.js";
import { type McpTool, type ToolSet, textBlock } from "./tools.js";

const SERVER_INFO = { name: "acp-check", version: "1" };
const UNCACHED = { ttlMs: 0, cacheScope: "private" };
const CURSOR = "second-page";

/** Nothing for a call that is held. */
type McpReply = { result: JsonObject } | { error: RpcError } | undefined;

/** A small MCP server, apart from its transport. */
export class McpResponder {
  private readonly firstPage: McpTool[];
  private readonly secondPage: McpTool[];
  private toCome: McpTool | undefined;
  private hasChanged = false;
  private readonly fields = new FieldPaths(new Set(["arguments", "_meta", "capabilities"]));
  private readonly held = new Map<unknown, JsonObject>();
  private readonly everHeld = new Set<unknown>();

  /** By `push` it speaks unasked, which all but the plain tools need. */
  constructor(
    tools: ToolSet,
    private readonly note: Note,
    private readonly push?: (message: unknown) => void,
  ) {
    this.firstPage = [...tools.firstPage];
    this.secondPage = tools.secondPage ?? [];
    this.toCome = tools.toCome;
  }

  /** The reply to one message, if it gets one now. */
  answer(message: unknown): JsonObject | undefined {
    this.noteFields(message);
    const flaw = flawIn(message);
    if (flaw) return this.refuse(message, flaw);
    if (stringAt(message, "method") === "notifications/cancelled") this.cancel(dig(message, "params", "requestId"));
    if (!isRequest(message)) return undefined;
    const outcome = this.outcomeOf(message);
    if (!outcome || "result" in outcome) return outcome && replyTo(message, outcome.result);
    // Clients ask for resources and prompts on the off chance.
    return outcome.error.code === ERROR.methodNotFound
      ? { jsonrpc: "2.0", id: message.id, ...outcome }
      : this.refuse(message, outcome.error);
  }

  refuse(message: unknown, error: RpcError): JsonObject {
    this.note("refused", error.message);
    return { jsonrpc: "2.0", id: dig(message, "id") ?? null, error };
  }

  /** Answers the calls that are held. */
  release(): void {
    for (const reply of this.held.values()) {
      this.note("released");
      this.push?.(reply);
    }
    this.held.clear();
  }

  private noteFields(message: unknown): void {
    const method = clip(stringAt(message, "method") ?? "no method", 60).replace(/\s/g, "_");
    for (const path of this.fields.add({ [method]: objectOr(message) })) this.note("sent", path.replace(/\s/g, "_"));
  }

  private cancel(id: unknown): void {
    // One that comes after the release still shows that the agent passes a cancel on.
    if (this.everHeld.has(id)) this.note("cancelled");
    this.held.delete(id);
  }

  private outcomeOf(request: JsonObject): McpReply {
    switch (request.method) {
      case "initialize": {
        const asked = stringAt(request, "params", "protocolVersion") ?? "";
        const protocolVersion = HANDSHAKE_REVISIONS.includes(asked) ? asked : HANDSHAKE_REVISIONS[0];
        const tools = this.push ? { listChanged: true } : {};
        this.note("initialized");
        return { result: { protocolVersion, capabilities: { tools }, serverInfo: SERVER_INFO } };
      }
      case "server/discover": {
        const _meta = { "io.modelcontextprotocol/serverInfo": SERVER_INFO };
        this.note("initialized");
        return { result: { supportedVersions: [STATELESS_REVISION], capabilities: { tools: {} }, ...UNCACHED, _meta } };
      }
      case "ping":
        return { result: {} };
      case "tools/list":
        return this.list(request);
      case "tools/call":
        return this.call(request);
      default:
        return { error: { code: ERROR.methodNotFound, message: "Method not found" } };
    }
  }

  private list(request: JsonObject): McpReply {
    const isPaged = this.secondPage.length > 0;
    const isNextPage = isPaged && dig(request, "params", "cursor") === CURSOR;
    this.note("initialized");
    if (isPaged) this.note(isNextPage ? "next-page" : "paged");
    if (this.hasChanged) this.note("new-list");
    const tools = (isNextPage ? this.secondPage : this.firstPage).map(({ listing }) => listing);
    const nextCursor = isPaged && !isNextPage ? CURSOR : undefined;
    return { result: { tools, nextCursor, ...(isStateless(request) && UNCACHED) } };
  }

  private call(request: JsonObject): McpReply {
    const name = dig(request, "params", "name");
    const tool = [...this.firstPage, ...this.secondPage].find(({ listing }) => listing.name === name);
    if (!tool) return { error: invalidParams(`Unknown tool: ${show(name)}`) };
    const query = stringAt(request, "params", "arguments", "query");
    if (query === undefined && dig(tool.listing, "inputSchema", "required")) {
      const complaint = "The call's arguments are no object with a query";
      this.note("refused", complaint);
      return { result: { content: [textBlock(complaint)], isError: true } };
    }
    for (const mark of marksIn(query)) {
      this.note("called", mark);
      if (tool.result.isError) this.note("failed", mark);
    }
    // In the stateless revision, only a client that has subscribed is told of a change.
    if (!isStateless(request)) this.addTool();
    for (const message of tool.first?.(request.id) ?? []) this.push?.(message);
    if (tool.error !== undefined) return { error: { code: ERROR.internal, message: tool.error } };
    if (!tool.holds) return { result: tool.result };
    this.held.set(request.id, replyTo(request, tool.result));
    this.everHeld.add(request.id);
    this.note("held");
    return undefined;
  }

  private addTool(): void {
    if (!this.toCome) return;
    this.firstPage.push(this.toCome);
    this.toCome = undefined;
    this.hasChanged = true;
    this.note("changed");
    this.push?.({ jsonrpc: "2.0", method: "notifications/tools/list_changed" });
  }
}

const replyTo = (request: JsonObject, result: JsonObject): JsonObject => ({
  jsonrpc: "2.0",
  id: request.id,
  result: { ...result, resultType: isStateless(request) ? "complete" : undefined },
});
