// What the preload tells the gateway when it opens a tunnel.

/** A header of a CONNECT that wants no reply. */
export const SILENT_TUNNEL = "acp-check-silent";

/** The proxy user of a Node program that runs as a package's install script, or as corepack. */
export const INSTALLER = "installer";
