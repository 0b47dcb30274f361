import { unique } from '../core/text';
import { type Secret, UNNAMED } from '../detect/classify';
import { discoverSecrets } from '../detect/discover';
import type { Hints } from '../detect/hints';
import { encodedBlocks } from './encoded-blocks';
import { type Folded, folded } from './folding';
import { exactForms, foldedForms, withoutEscapes } from './forms';
import { FragmentIndex, type Span } from './fragments';
import { NumberedNames } from './mask-names';

export interface Masked {
  readonly text: string;
  readonly names: readonly string[];
  /** The values that were masked, found ones included. Each has the name that stands in its mask. */
  readonly secrets: readonly Secret[];
}

export interface MaskOptions {
  /** A person wrote the text, so a key or password that a sentence calls one is masked too. */
  readonly isPrompt?: boolean;
}

/** Text in; masked text and variable names out. The values stay in its closure. */
export interface Masker {
  /** Takes more values, at a cost that depends on them alone. A value that it has already keeps its name. */
  add(secrets: readonly Secret[]): void;
  /** The values that a mask's name stands for. Two files can give one name to two values. */
  secretsNamed(name: string): Secret[];
  mask(text: string, options?: MaskOptions): Masked;
  /** Where secrets stand in the text, in order and without overlap. */
  find(text: string, options?: MaskOptions): Span[];
  /** Where the end of the text starts to read like a secret that has yet to be finished. */
  openEnd(text: string): number | undefined;
}

export const MASK = /\[serein:([\w.-]+)\]/g;
const LEAST_OPEN_END = 5;
const CREDENTIAL_LABEL =
  /(pass(word|wd)?|pwd|secret|token|[a-z_]key)['"]?[ \t]*(=>?|:)[ \t]*['"]?$|--?password ['"]?$/i;

function standsAsCredential(text: string, { start, end, name }: Span): boolean {
  const before = text.slice(Math.max(0, start - 200), start);
  if (text[end] === '@' && /:\/\/[^\s:/@]*:$/.test(before)) return true;
  const labelled = CREDENTIAL_LABEL.test(before) || before.replace(/['"]?\s*[=:]\s*['"]?$/, '=').endsWith(`${name}=`);
  return labelled && !/^[\w(-]|^\.\w/.test(text.slice(end, end + 2));
}

interface Finder extends Pick<Masker, 'openEnd'> {
  find(text: string, codes: Folded): Span[];
}

function finder(secrets: readonly Secret[]): Finder {
  const fragments = new FragmentIndex(secrets.flatMap(foldedForms));
  const holdsEscapes = secrets.some(({ value }) => withoutEscapes(value) !== value);
  const exact = secrets.flatMap((secret) => exactForms(secret).map((form) => ({ ...secret, secret, form })));
  return {
    find(text, codes) {
      const spans = [...fragments.find(codes), ...(holdsEscapes ? fragments.find(folded(withoutEscapes(text))) : [])];
      for (const { form, name, kind, secret } of exact) {
        for (let start = text.indexOf(form); start >= 0; start = text.indexOf(form, start + form.length)) {
          const span = { start, end: start + form.length, name, secret };
          if (kind !== 'weak' || standsAsCredential(text, span)) spans.push(span);
        }
      }
      return spans;
    },
    openEnd(text) {
      const starts = exact.flatMap(({ form, kind }) => {
        const start = text.lastIndexOf(form.slice(0, 3));
        return kind !== 'weak' && start >= 0 && form.startsWith(text.slice(start)) ? [start] : [];
      });
      const start = Math.min(fragments.openEnd(text, LEAST_OPEN_END) ?? text.length, ...starts);
      return start < text.length ? start : undefined;
    },
  };
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (last && span.start < last.end) result[result.length - 1] = { ...last, end: Math.max(last.end, span.end) };
    else result.push(span);
  }
  return result;
}

export function applyMasks(text: string, spans: readonly Span[]): Masked {
  const pieces = spans.map(({ start, name }, at) => `${text.slice(spans[at - 1]?.end ?? 0, start)}[serein:${name}]`);
  return {
    text: pieces.join('') + text.slice(spans.at(-1)?.end ?? 0),
    names: unique(spans.map(({ name }) => name)),
    secrets: unique(spans.map(({ secret }) => secret)),
  };
}

/**
 * With `isProtected`, it also masks values that it was not given: by their shape, or because the text shows them to
 * come from a protected file.
 */
export function createMasker(
  secrets: readonly Secret[],
  isProtected?: (path: string) => boolean,
  _hints?: Hints,
): Masker {
  const byValue = new Map<string, Secret>();
  const numbered = new NumberedNames();
  let known: Finder | undefined;

  function remember(more: readonly Secret[], needsNumber: (secret: Secret) => boolean): void {
    for (const secret of more) {
      if (byValue.has(secret.value)) continue;
      byValue.set(
        secret.value,
        needsNumber(secret) ? { ...secret, name: numbered.next(secret.name, secret.value) } : secret,
      );
      known = undefined;
    }
  }
  const add = (more: readonly Secret[]): void => remember(more, ({ name }) => name === UNNAMED);
  function knownFinder(): Finder {
    known ??= finder([...byValue.values()]);
    return known;
  }

  function plainSpans(text: string): Span[] {
    if (isProtected) remember(discoverSecrets(text, isProtected), () => true);
    return knownFinder().find(text, folded(text));
  }

  function find(text: string): Span[] {
    if (text.length < 4) return [];
    const encoded = encodedBlocks(text).flatMap(({ start, end, readings }) =>
      readings.flatMap(plainSpans).map((span) => ({ ...span, start, end })),
    );
    return merged([...plainSpans(text), ...encoded]);
  }

  add(secrets);
  return {
    add,
    find,
    mask: (text) => applyMasks(text, find(text)),
    openEnd: (text) => knownFinder().openEnd(text),
    secretsNamed: (name) => [...byValue.values()].filter((secret) => secret.name === name),
  };
}

/** For judging whether a text holds a real value. A default such as `postgres` stands in many innocent places. */
export const strongMasker = (secrets: readonly Secret[]): Masker =>
  createMasker(secrets.filter(({ kind }) => kind !== 'weak'));
