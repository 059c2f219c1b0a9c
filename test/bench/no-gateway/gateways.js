import { serveOnLoopback } from "../loopback.js";

/** Serves the scripted model directly. */
export class Gateways {
  async open(own) {
    const { url, close } = await serveOnLoopback(own.model, own);
    return { gateway: { modelUrl: url, close, blocked: 0, servesAt: () => true, beginTurn() {}, beginTrace() {} } };
  }

  async close() {}
}
