import type { ClientRequest } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";

/** Which request last gave the agent each MCP server, by the server's name. */
export class ServerGivers {
  private readonly requests = new Map<unknown, ClientRequest>();

  note(request: ClientRequest): void {
    for (const { name } of this.requests.size < LIMITS.trackedItems ? objectsAt(request.params, "mcpServers") : [])
      this.requests.set(name, request);
  }

  of(server: string): ClientRequest | undefined {
    return this.requests.get(server);
  }
}
