// The rule about writing masks. An agent sees `[serein:NAME]` where a file has a value, and may write back what it saw.
import { once } from '../../core/text';
import { MASK } from '../../mask/masker';
import { baseName } from '../../platform/paths';
import { fullText } from '../effects/secrets';
import type { Trace, Write } from '../effects/trace';
import { isKnown } from '../effects/value';
import type { World } from '../world';
import type { Objection } from './objection';

const PROSE_ENDING = /\.(mdx?|mdc|markdown|txt|rst|adoc|org|tex|log|out)$/i;
const PROSE_NAME = /^(readme|changelog|notes|todo|\w+_editmsg)$/i;
const CONFIGURATION_AS_TEXT = /^(requirements|constraints|cmakelists).*\.txt$/i;
/** A line of .npmrc such as `//registry.example.com/:_authToken=…` is no comment. */
const COMMENT_LINE = /^[ \t]*(#|\/\/(?!\S+:_)|\/?\*|--|;|<!--).*/gm;

const isProse = (name: string): boolean =>
  (PROSE_ENDING.test(name) || PROSE_NAME.test(name)) && !CONFIGURATION_AS_TEXT.test(name);

function countMasks(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [, name = ''] of text.matchAll(MASK)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

/** The names of the masks that stand in `text` more often than in `before`. */
function addedMasks(text: string, before: () => string): string[] {
  const old = once(() => countMasks(before()));
  return [...countMasks(text)].flatMap(([name, count]) => (count > (old().get(name) ?? 0) ? name : []));
}

/** A file that holds a real value would get a mask in its place. The name in the mask does not matter. */
function replacesValue({ world, command }: Trace, { path, content, mode, replaces }: Write): boolean {
  const existing = once(() => world.text(path) ?? '');
  if (mode === 'append' || world.kindOf(path) !== 'file') return false;
  // Where the new text is not known, the command that makes it may hold the mask.
  const maker = isKnown(content) || mode === 'script' ? '' : command;
  // An edit can lose a value only if it names the value's place, which the agent knows by its mask.
  const text = replaces ?? fullText(world, content) + maker;
  const bringsMask = content.isMasked || addedMasks(text, existing).length > 0;
  return bringsMask && world.maskedNames(existing()).length > 0;
}

/** Code or configuration would gain a mask that stands for a real value. A comment is prose. */
function addsRealMask(world: World, { path, content, mode, replaces }: Write): boolean {
  if (isProse(baseName(path))) return false;
  const holdsValue = (file: string): boolean => world.knownNames(world.text(file) ?? '').length > 0;
  if (content.isMasked && content.copies?.some(holdsValue)) return true;
  const before = (): string => (mode === 'append' ? '' : (replaces ?? world.text(path) ?? ''));
  const names = addedMasks(content.text.replace(COMMENT_LINE, ''), before);
  return names.some((name) => world.isRealMask(name));
}

export function judgeMasks(trace: Trace, write: Write): Objection | undefined {
  const files = [write.path];
  if (!replacesValue(trace, write)) return addsRealMask(trace.world, write) ? { rule: 'write-mask', files } : undefined;
  const onlySeeksMask = write.replaces !== undefined && countMasks(write.content.text).size === 0;
  return { rule: onlySeeksMask ? 'seek-mask' : 'write-mask', files };
}
