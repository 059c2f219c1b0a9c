// Serves the workbench's page, its stream of news and its actions.
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { streamSSE } from "hono/streaming";
import { z } from "zod";
import { workbenchPage } from "../../report/html/page.js";
import { Feed, type Shown } from "../../report/workbench/feed.js";
import { wholeRequestOf } from "../../report/workbench/whole-request.js";
import { UsageError } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { ACTION, type Action } from "./actions.js";
import type { Workbench } from "./bench.js";
import { isSame, newToken, ownOriginOnly, tokenOnly } from "./guard.js";
import { Pace } from "./pace.js";

export interface Served {
  url: string;
  /** Leads to `url` once. Other users of the machine can read a browser's command line. */
  ticketUrl: string;
  close(): void;
}

export interface Site {
  bench: Workbench;
  shown(conversation: number): Shown;
  act(action: Action): Promise<object>;
  fail(error: unknown): void;
}

const numberIn = (context: Context, name: string): number => Number(context.req.param(name));

function routesOf({ bench, shown, act }: Site): Hono {
  const of = (context: Context) => bench.named(numberIn(context, "conversation"));
  const page = workbenchPage();
  const tooLarge = { error: `A prompt with its attachments may have at most ${showBytes(LIMITS.actionBytes)}.` };
  return new Hono()
    .get("/", (context) => context.html(page))
    .get("/:conversation/news", (context) => {
      // An unknown one must be refused before the stream begins.
      of(context);
      return streamSSE(context, async (stream) => {
        const [feed, pace] = [new Feed(), new Pace()];
        bench.listeners.add(pace.wake);
        stream.onAbort(pace.wake);
        for (; !stream.aborted; await pace.next()) {
          const news = feed.next(shown(numberIn(context, "conversation")));
          if (news) await stream.writeSSE({ data: JSON.stringify(news) });
        }
        bench.listeners.delete(pace.wake);
      });
    })
    .get("/:conversation/rows/:from{\\d+}", (context) =>
      context.json(of(context).view.rowsFrom(numberIn(context, "from"))),
    )
    .get("/:conversation/around/:event{\\d+}", (context) =>
      context.json(of(context).view.rowsAround(numberIn(context, "event"))),
    )
    .get("/:conversation/row/:index{\\d+}", (context) =>
      context.json(of(context).view.opened(numberIn(context, "index"))),
    )
    .get("/:conversation/request/:number{\\d+}", (context) => {
      const { desk, settings, view } = of(context);
      const kept = desk.named(numberIn(context, "number"));
      const whole = wholeRequestOf(kept, desk.before(kept), {
        redactor: bench.run.redactor,
        overrides: settings.modelTools,
      });
      return context.json({ ...whole, served: view.servedTo(kept.number) });
    })
    .post(
      "/act",
      bodyLimit({ maxSize: LIMITS.actionBytes, onError: (context) => context.json(tooLarge, 413) }),
      async (context) => {
        const { data, error } = ACTION.safeParse(await context.req.json().catch(() => undefined));
        if (error) throw new UsageError(z.prettifyError(error));
        return context.json(await act(data).finally(bench.changed));
      },
    );
}

export async function serve(site: Site): Promise<Served> {
  const token = newToken();
  let ticket: string | undefined = newToken();
  const port = (): number => (server.address() as AddressInfo).port;
  const app = new Hono({ strict: true })
    .use(secureHeaders({ xFrameOptions: "DENY", strictTransportSecurity: false, referrerPolicy: "same-origin" }))
    .use(ownOriginOnly(port), async (context, next) => {
      context.header("cache-control", "no-store");
      if (ticket === undefined || !isSame(context.req.path, `/${ticket}`)) return next();
      ticket = undefined;
      return context.redirect(`/${token}/`);
    })
    .use(tokenOnly(token))
    .get("/:token", (context) => context.redirect(`/${token}/`))
    .route("/:token/", routesOf(site))
    .onError((error, context) => {
      if (!(error instanceof UsageError)) site.fail(error);
      return context.json(
        { error: site.bench.run.redactor.text(error.message) },
        error instanceof UsageError ? 400 : 500,
      );
    });
  // Node's own classes stay in place, since the gateway and users' modules run in this process.
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }) as Server;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${port()}`;
  return {
    url: `${origin}/${token}/`,
    ticketUrl: `${origin}/${ticket}`,
    close: () => server.close().closeAllConnections(),
  };
}
