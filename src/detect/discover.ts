// Secrets that no current file holds, such as those in git history, told by their shape and by where they stand.
import { credential, distinct, keySecrets, type Secret, secretsIn, UNNAMED } from './classify';
import { fileSecrets } from './file-secrets';
import type { Hints } from './hints';
import { KNOWN_TOKEN } from './providers';
import { isSecretName } from './variable-names';

const URL_PASSWORD = /:\/\/[^\s:/@'"]{0,200}:([^\s/'"@]{8,500})@/g;
const KEY_BLOCK =
  /-----BEGIN [A-Z\d ]*PRIVATE KEY[A-Z ]*-----((?:(?:\\+[nr]|[\r\n])+[^\n\\]{0,200}?[A-Za-z\d+/=]{4,}(?=[\r\n\\]|$))+)/g;
/** It looks back from the sign, which is twice as quick as trying each capital letter. */
const ASSIGNED = /(?:=|: )(?<=([A-Z][A-Z\d_]{2,80})(?:=|: ))(?=[^\s=])/g;
/** What diff, grep, blame, cat -n, Compose and shell tracing put in front of an assignment. */
const LINE_PREFIX = /^(?:\S*[:-]|.*\d\))?[\s\d+<>#→|-]*(?:export |declare -x |ENV )?$/;
const DIFF_HEADER = /^(?:---|\+\+\+) "?(.+?)"?(?:\t.*)?\r?\n@@|^--- "?(.+?)"?(?:\t.*)?\r?\n\+\+\+ \/dev\/null\b/gm;
const DIFF_END = /^(?![-+ @\\\r\n])|^--- /gm;

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with the escape character
const COLOUR = /\x1b\[[\d;]*[mK]/g;

type IsProtected = (path: string) => boolean;

const onlyRandom = (secrets: Secret[]): Secret[] => secrets.filter(({ kind }) => kind === 'random');

function inDiffs(text: string, isProtected: IsProtected): Secret[] {
  if (!text.includes('@@ ')) return [];
  return [...text.matchAll(DIFF_HEADER)].flatMap((header) => {
    if (!isProtected(header[1] ?? header[2] ?? '')) return [];
    const start = text.indexOf('\n', header.index + header[0].length) + 1;
    DIFF_END.lastIndex = start;
    const hunks = text.slice(start, DIFF_END.exec(text)?.index);
    return fileSecrets(hunks.replace(/^@@.*?@@ ?|^[-+ ]/gm, ''));
  });
}

function inAssignments(text: string, isProtected: IsProtected): Secret[] {
  return [...text.matchAll(ASSIGNED)].flatMap(({ 0: sign, 1: name = '', index: nameEnd }) => {
    const index = nameEnd - name.length;
    const before = text.slice(Math.max(0, index - 300), index);
    const prefix = before.slice(before.lastIndexOf('\n') + 1);
    const fromSecretFile = prefix.includes(':') && prefix.split(':').some(isProtected);
    if (!(fromSecretFile || isSecretName(name)) || !LINE_PREFIX.test(prefix)) return [];
    const [line = ''] = text.slice(index, index + 5000).split('\n', 1);
    if (fromSecretFile) return fileSecrets(line);
    // Anything with brackets or spaces in it is code.
    const value = /^(['"]?)([\w+/=.~:@!#%^&*-]{16,})\1,?\s*$/.exec(line.slice(name.length + sign.length))?.[2] ?? '';
    return /^[\w]+(\.\w+)+$/.test(value) && !/\d/.test(value) ? [] : onlyRandom(secretsIn(name, value, 'environment'));
  });
}

function byShape(text: string): Secret[] {
  const passwords = Array.from(text.matchAll(URL_PASSWORD), ([, password = '']) => password).filter(
    (one) => !/[${}]/.test(one),
  );
  const tokens = [...(text.match(KNOWN_TOKEN) ?? []), ...passwords].flatMap((value) => credential(UNNAMED, value));
  // Each line of a key may stand behind a line number or a file's name.
  const keys = Array.from(text.matchAll(KEY_BLOCK), ([, block = '']) =>
    block.split(/\\+[nr]|[\r\n]/).map((line) => /[A-Za-z\d+/=]*$/.exec(line)?.[0]),
  );
  return [...onlyRandom(tokens), ...keys.flatMap((lines) => keySecrets(UNNAMED, lines.join('\n')))];
}

/** The secrets that a text shows by a label or a shape, whatever its syntax. Look-alikes are left out. */
export const secretsInText = (text: string, _hints?: Hints): Secret[] => discoverSecrets(text, () => false);

export function discoverSecrets(output: string, isProtected: IsProtected): Secret[] {
  const text = output.includes('\x1b') ? output.replace(COLOUR, '') : output;
  return distinct([...inDiffs(text, isProtected), ...inAssignments(text, isProtected), ...byShape(text)]);
}
