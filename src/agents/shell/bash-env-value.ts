/** A path as the value of `BASH_ENV`, in which bash would expand variables and run substitutions. */
export function bashEnvValue(path: string): string {
  return path.replace(/[$`\\]/g, "\\$&");
}
