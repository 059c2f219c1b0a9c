// A module hook with which "acp-check" is the package that this file is in.
import type { ResolveHook } from "node:module";

export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier, specifier === "acp-check" ? { ...context, parentURL: import.meta.url } : context);
