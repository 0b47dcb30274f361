// A value that was found in a saved conversation, and whether it is still in use.
import { createHmac, randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import type { Provider } from '../detect/providers';
import type { Secret } from '../detect/secret';
import { strongMasker } from '../mask/masker';
import { attempt } from '../platform/files';
import { lineOfSecret, type SourceFile } from '../sources/source-file';

export interface Leak {
  /** The same in each scan that finds it in the same place. It says nothing about the value. */
  readonly id: string;
  readonly variable: string;
  /** The secret file that held the value when it was found. */
  readonly file: string;
  readonly agent: string;
  readonly date: string;
  /** False where the agent keeps raw text that was, or may have been, masked on the wire. */
  readonly sent: boolean;
  readonly provider?: Pick<Provider, 'name' | 'rotateAt'>;
  /** Where it was found. With it a finding can be checked again, though no value is kept. */
  readonly place: { readonly path: string; readonly start: number; readonly length: number };
}

/** The place in a secret file where a leaked value stands now. */
export interface Whereabouts {
  readonly file: string;
  readonly variable: string;
  readonly line: number;
}

/** A salted digest. A guess at a short password can be tested against it, so it belongs in a keychain. */
export const fingerprintOf = (value: string, salt: string = randomUUID()): string =>
  `${salt} ${createHmac('sha256', salt).update(value).digest('base64')}`;

/** What stands where the value was found. Undefined once the conversation is gone or has been cut short. */
function textAt({ path, start, length }: Leak['place']): string | undefined {
  return attempt(() => {
    const bytes = Buffer.alloc(length);
    const descriptor = openSync(path, 'r');
    try {
      return readSync(descriptor, bytes, 0, length, start) === length ? bytes.toString('latin1') : undefined;
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Tells the leaked value from others: by its fingerprint, or else by what the conversation holds. */
function leakedValueTest(leak: Leak, files: readonly SourceFile[], fingerprint?: string): (secret: Secret) => boolean {
  if (fingerprint) return ({ value }) => fingerprintOf(value, fingerprint.split(' ')[0]) === fingerprint;
  const text = textAt(leak.place);
  // With nothing to compare, nothing shows that the value has changed.
  if (text === undefined) return ({ name }) => name === leak.variable;
  const spans = strongMasker(files.flatMap(({ secrets }) => secrets)).find(text);
  return ({ value }) => spans.some(({ secret }) => secret.value === value);
}

/** Where a leaked value is now, under whatever name and in whichever of the files. Undefined once none holds it. */
export function whereIsNow(leak: Leak, files: readonly SourceFile[], fingerprint?: string): Whereabouts | undefined {
  const isLeaked = leakedValueTest(leak, files, fingerprint);
  const holders = files.flatMap((file) => file.secrets.filter(isLeaked).map((secret) => ({ file, secret })));
  const holder = holders.find(({ file }) => file.path === leak.file) ?? holders[0];
  if (!holder) return undefined;
  const { file, secret } = holder;
  return { file: file.path, variable: secret.name, line: lineOfSecret(file, secret) ?? 1 };
}
