/** One way to start an agent. */
export interface Launcher {
  /** A platform key, or `npx` or `uvx`. */
  key: string;
  line: number;
  command: string[];
  env: Record<string, string>;
  /** For this machine's launcher: what looking for its program showed. */
  lookup?: { file?: string; problem?: string; missingScript?: string };
}

export interface RegistryAgent {
  id: string;
  line: number;
  binaries: Launcher[];
  runners: Launcher[];
}

/** What reading a local registry file showed. */
export interface Registry {
  path: string;
  platform: string;
  syntaxError?: { line: number; column: number; message: string };
  /** Fields that are missing or of the wrong type. `fatal` ones leave nothing to launch. */
  flaws: { field: string; line: number; message: string; fatal: boolean }[];
  agents: RegistryAgent[];
}

/** Windows starts no other kind of file without a shell, and reads no #! line. */
export const isWindowsProgram = (file: string): boolean => /\.(exe|com)$/i.test(file);

export function launcherFor({ binaries, runners }: RegistryAgent, platform: string): Launcher | undefined {
  return binaries.find(({ key }) => key === platform) ?? runners[0];
}
