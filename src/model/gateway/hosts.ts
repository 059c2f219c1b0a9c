import { UsageError } from "../../support/errors.js";
import { show } from "../../support/text.js";

const DEFAULT_PORTS: Record<string, string> = { "http:": "80", "https:": "443" };

/** The name or address, as a socket or a certificate wants it. */
export const bareHost = ({ hostname }: URL): string => hostname.replace(/^\[|\]$|\.$/g, "");

export const isLoopback = (target: URL): boolean =>
  /^(127\.[\d.]+|0\.0\.0\.0|::1?|(.+\.)?localhost)$/.test(bareHost(target));

/** A pattern is a host, with a port or for all of them. `*.name` stands for every host under the name, and `*` for all. */
export function matchesHost(target: URL, pattern: string): boolean {
  const [, name = "", port] = /^(.*?)(?::(\d+))?$/.exec(pattern.toLowerCase()) ?? [];
  const host = target.hostname.replace(/\.$/, "");
  const isNamed = name.startsWith("*") ? host.endsWith(name.slice(1)) : host === name;
  return isNamed && (port === undefined || port === (target.port || DEFAULT_PORTS[target.protocol]));
}

/** The pattern for what a user gave as a host to allow, which may be a whole URL. */
export function allowedHost(given: string): string {
  if (given === "*") return given;
  const [, wildcard = "", rest = ""] = /^(?:\w+:\/\/)?(\*\.)?([^/]*)/.exec(given.trim()) ?? [];
  // Unlike http:, this scheme keeps every port.
  const port = URL.parse(`host://${rest}`)?.port;
  const name = URL.parse(`http://${rest}`)?.hostname;
  if (!name || /[*,]/.test(name))
    throw new UsageError(
      `${show(given)} is no host to allow. Give one at a time, as in example.com, example.com:8443 or *.example.com.`,
    );
  return `${wildcard}${name.replace(/\.$/, "")}${port ? `:${port}` : ""}`;
}
