const LIBRARY = /^\/rustc\/|^library\/|[\\/]rustlib[\\/]src[\\/]|[\\/](?:registry[\\/]src|git[\\/]checkouts)[\\/]/;

/** Whether a file belongs to the standard library or to a downloaded crate. */
export function isLibrary(file: string): boolean {
  return LIBRARY.test(file);
}
