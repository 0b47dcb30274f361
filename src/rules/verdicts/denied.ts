// Claude Code's deny rules stop any call that names an env file. This finds out what such a call was after.
import { unique } from '../../core/text';
import { baseName } from '../../platform/paths';
import { activeEntries } from '../../sources/formats/dotenv';
import type { Trace, Write } from '../effects/trace';
import { isKnown } from '../effects/value';
import { aboutFiles, type Objection } from './objection';

const MOST_SETTINGS = 8;

function settingsIn({ content }: Write): string[] {
  const entries = isKnown(content) ? [...activeEntries(content.text).values()] : [];
  const settings = entries.map(({ name, value }) => `${name}=${value}`);
  const fitsAdvice = settings.length <= MOST_SETTINGS && settings.every((one) => /^[^\n`]{1,200}$/.test(one));
  return fitsAdvice ? settings : [];
}

export function explainDenial(trace: Trace): Objection | undefined {
  const { world, effects } = trace;
  for (const effect of effects) {
    const paths = effect.kind === 'remove' ? effect.paths : effect.kind === 'write' ? [effect.path] : [];
    const files = paths.filter((path) => world.isProtected(path));
    if (files.length === 0) continue;
    if (effect.kind !== 'write' || effect.mode === 'script') return { rule: 'denied-write', files };
    const { secret, copies = [] } = effect.content;
    // A copy under the same name is for another checkout, which `init` serves too. Any other is a backup.
    const isBackup = secret?.files.some((source) => baseName(source) !== baseName(effect.path));
    if (isBackup) return { rule: 'denied-look', files: secret?.files };
    const mayBeNew = effect.isConditional || !world.kindOf(effect.path);
    const isCreated = mayBeNew && (secret?.files.length || copies.length > 0);
    return isCreated ? { rule: 'denied-create', files } : { rule: 'denied-write', files, settings: settingsIn(effect) };
  }
  const named = trace.mentions.flatMap(({ folder, words }) => words.map((word) => trace.path(word, folder)));
  const searched = effects.flatMap((effect) => (effect.kind === 'show' && effect.value.doubt?.()?.files) || []);
  return aboutFiles('denied-look', unique([...named, ...searched]), world.isProtected);
}
