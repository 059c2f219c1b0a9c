// How an agent is led to the gateway, and made to trust it. Nothing outside its environment is touched.

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Environment } from "../../machine/system/system.js";
import { builtFile } from "../../support/package.js";

/** Each names a file of roots, for one family of clients. */
export const ROOT_VARIABLES = [
  "SSL_CERT_FILE",
  "NODE_EXTRA_CA_CERTS",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "AWS_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "CARGO_HTTP_CAINFO",
  "PIP_CERT",
  "DENO_CERT",
  "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
  "npm_config_cafile",
];

const PROXY_VARIABLES = ["http_proxy", "https_proxy", "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);

/** Any of these might lead a client past the gateway. */
const OTHER_ROUTES = /^(no_proxy|npm_config_(no_?proxy|https?_proxy|proxy|cafile)|node_use_env_proxy)$/i;

/** Writes what the agent's clients must read into `folder`, and gives its environment. */
export function behindGateway(env: Environment, proxyUrl: string, roots: string, folder: string): Environment {
  const rootsFile = join(folder, "roots.pem");
  mkdirSync(folder, { recursive: true });
  writeFileSync(rootsFile, roots);
  // Python writes its compiled form beside it.
  copyFileSync(builtFile("sitecustomize.py"), join(folder, "sitecustomize.py"));
  const preload = `--require ${JSON.stringify(builtFile("gateway-preload.cjs"))}`;
  // With OpenSSL's store Node reads only our file. Its own would cost each process some 40 ms.
  const store = /--use-\w+-ca/.test(env.NODE_OPTIONS ?? "") ? [] : "--use-openssl-ca";
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !OTHER_ROUTES.test(name))),
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, proxyUrl])),
    ...Object.fromEntries(ROOT_VARIABLES.map((name) => [name, rootsFile])),
    // gRPC streams both ways at once, and the gateway reads each request whole.
    no_grpc_proxy: "localhost,127.0.0.1,::1",
    GIT_HTTP_PROXY_AUTHMETHOD: "basic",
    ACP_CHECK_GATEWAY: proxyUrl,
    NODE_OPTIONS: [preload, store, env.NODE_OPTIONS || []].flat().join(" "),
    PYTHONPATH: [folder, env.PYTHONPATH || []].flat().join(delimiter),
  };
}
