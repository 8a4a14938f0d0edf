/** As publish/shell.py writes it. */
interface PackedSettings {
  /** The path of the page that the bare address shows. A lock holds it until opened. */
  home: string;
  /** The scripts of the home page, if the document itself holds that. */
  scripts: string[];
  /** Where the files are, unless they are in the document. */
  folder: string | null;
  lock: PackedLock | null;
  words: Record<"missing" | "damaged" | "wrong" | "insecure", string>;
}

interface PackedLock {
  salt: string;
  rounds: number;
  /** Sealed. */
  home: string;
}

interface PackedVault {
  home: string;
  name(path: string): Promise<string>;
  open(path: string, sealed: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer>;
  seal(path: string, data: Uint8Array<ArrayBuffer>): Promise<Uint8Array>;
}

interface PackedPlace {
  path: string;
  /** With its `?`. */
  query: string;
  hash: string;
}

interface PackedPage {
  title: string;
  body: HTMLElement;
  styles: string[];
  scripts: string[];
}

type PreferenceStore = Pick<Storage, "getItem" | "setItem" | "removeItem">;
