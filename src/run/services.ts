import { ServiceProcess } from "../machine/service.js";
import { UsageError } from "../support/errors.js";
import type { CheckOptions } from "./options.js";
import { redactorFor, settingsOf } from "./settings.js";

/**
 * Does some work while the options' services run, and then ends them. `work` gets the options to run with, which start
 * them no second time. A service that fails aborts their `signal`, and is thrown as a usage error once `work` is over.
 */
export async function withServices<Options extends CheckOptions, Result>(
  options: Options,
  work: (options: Options) => Promise<Result>,
): Promise<Result> {
  if (!options.services?.length || options.serviceFailure) return unlessFailed(options, work);
  const settings = settingsOf(options);
  const { recipe, services: given, startupTimeoutMs } = settings;
  const redactor = redactorFor(settings);
  const place = { folder: recipe.folder, env: { ...process.env, ...recipe.env } };
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(options.signal?.reason);
  const ready: ServiceProcess[] = [];
  let all: ServiceProcess[] = [];
  let [isOver, failure] = [false, undefined as string | undefined];
  const serviceFailure = async (): Promise<string | undefined> => {
    for (const service of ready) {
      const found = failure ?? (await service.failure());
      failure ??= found && redactor.text(found);
    }
    if (failure) stop.abort();
    return failure;
  };
  options.signal?.addEventListener("abort", interrupt);
  if (options.signal?.aborted) interrupt();
  try {
    try {
      all = given.map((service) => new ServiceProcess(service, place));
      // One at a time, so that a service may rely on those before it.
      for (const service of all) {
        if (!stop.signal.aborted) await service.start(startupTimeoutMs, stop.signal);
        if (stop.signal.aborted) break;
        ready.push(service);
        void service.ended?.then(() => (isOver ? undefined : serviceFailure()));
      }
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(redactor.text(error.message)) : error;
    }
    return await unlessFailed({ ...options, serviceFailure, signal: stop.signal }, work);
  } finally {
    isOver = true;
    options.signal?.removeEventListener("abort", interrupt);
    for (const service of all.toReversed()) await service.stop();
  }
}

async function unlessFailed<Options extends CheckOptions, Result>(
  options: Options,
  work: (options: Options) => Promise<Result>,
): Promise<Result> {
  const result = await work(options);
  const failure = await options.serviceFailure?.();
  if (failure) throw new UsageError(failure);
  return result;
}
