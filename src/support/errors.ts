/** Something that the user must correct: a flag, a file, a command. Shown without a stack trace; exit code 2. */
export class UsageError extends Error {
  override name = "UsageError";
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EISDIR: "it is a folder",
  ENOTDIR: "part of the path is not a folder",
  EEXIST: "a file is in the way",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EROFS: "the file system is read-only",
};

export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return FILE_PROBLEMS[(error as NodeJS.ErrnoException).code ?? ""] ?? error.message;
}

/** Whether a write failed for the state of the disk, which is no fault of the program. */
export function isDiskTrouble(error: unknown): error is Error & { code: string; path?: string } {
  return ["ENOSPC", "EDQUOT", "EROFS", "EACCES", "EFBIG"].includes(Object(error).code);
}
