import "reflect-metadata";
import { KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import { createSecureContext, type SecureContext } from "node:tls";
import * as x509 from "@peculiar/x509";

/** Signs certificates for the length of one run. Its key cannot be exported, so nothing can write it down. */
export interface Authority {
  /** As PEM. */
  certificate: string;
  contextFor(host: string): Promise<SecureContext>;
}

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const NAME = "CN=acp-check gateway";
const DAY_MS = 86_400_000;
const HOSTS_KEPT = 1000;

const newKeys = (isExportable: boolean): Promise<webcrypto.CryptoKeyPair> =>
  webcrypto.subtle.generateKey(ALGORITHM, isExportable, ["sign", "verify"]);

export async function createAuthority(): Promise<Authority> {
  const [own, hosts] = await Promise.all([newKeys(false), newKeys(true)]);
  const signed = {
    issuer: NAME,
    signingKey: own.privateKey,
    signingAlgorithm: ALGORITHM,
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 7 * DAY_MS),
  };
  // Python from 3.13 on refuses a chain that lacks the key identifiers or the usages.
  const signer = await x509.AuthorityKeyIdentifierExtension.create(own.publicKey);
  const root = await x509.X509CertificateGenerator.create({
    ...signed,
    subject: NAME,
    publicKey: own.publicKey,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(own.publicKey),
    ],
  });
  const key = KeyObject.from(hosts.privateKey).export({ type: "pkcs8", format: "pem" });
  const issue = async (host: string): Promise<SecureContext> => {
    const certificate = await x509.X509CertificateGenerator.create({
      ...signed,
      subject: "CN=acp-check",
      publicKey: hosts.publicKey,
      extensions: [
        new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? "ip" : "dns", value: host }]),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        signer,
      ],
    });
    // With no `ca`, Node would load all its roots for a server that checks no client.
    return createSecureContext({ key, cert: certificate.toString("pem"), ca: [] });
  };
  const contexts = new Map<string, Promise<SecureContext>>();
  return {
    certificate: `${root.toString("pem")}\n`,
    contextFor(host) {
      const context = contexts.get(host) ?? issue(host);
      if (contexts.size < HOSTS_KEPT) contexts.set(host, context);
      return context;
    },
  };
}
