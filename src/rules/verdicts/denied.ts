// Claude Code's deny rules stop any call that names an env file. This finds out what such a call was after.
import { unique } from '../../core/text';
import { baseName } from '../../platform/paths';
import { activeEntries } from '../../sources/formats/dotenv';
import type { Trace, TracedEffect, Write } from '../effects/trace';
import { isKnown } from '../effects/value';
import type { World } from '../world';
import { type Objection, objectToFiles } from './objection';

const MOST_SETTINGS = 8;
/** Short, and with nothing that would end the backticks around a command. */
const FITS_ADVICE = /^[^\n`]{1,200}$/;

function settingsIn({ content }: Write): string[] {
  const entries = isKnown(content) ? [...activeEntries(content.text).values()] : [];
  const settings = entries.map(({ name, value }) => `${name}=${value}`);
  const fitsAdvice = settings.length <= MOST_SETTINGS && settings.every((one) => FITS_ADVICE.test(one));
  return fitsAdvice ? settings : [];
}

function explainWrite(world: World, write: Write & TracedEffect): Objection {
  const files = [write.path];
  if (write.mode === 'script') return { rule: 'denied-write', files };
  const { secret, copies = [] } = write.content;
  const secretSources = secret?.files ?? [];
  // A copy under the same name is for another checkout, which `init` serves too. Any other is a backup.
  const isBackup = secretSources.some((source) => baseName(source) !== baseName(write.path));
  if (isBackup) return { rule: 'denied-look', files: secretSources };
  const mayBeNew = write.isConditional || !world.kindOf(write.path);
  const isCopy = secretSources.length > 0 || copies.length > 0;
  if (mayBeNew && isCopy) return { rule: 'denied-create', files };
  return { rule: 'denied-write', files, settings: settingsIn(write) };
}

export function explainDenial(trace: Trace): Objection | undefined {
  const { world, effects } = trace;
  for (const effect of effects) {
    if (effect.kind === 'write' && world.isProtected(effect.path)) return explainWrite(world, effect);
    const removal = effect.kind === 'remove' && objectToFiles('denied-write', effect.paths, world.isProtected);
    if (removal) return removal;
  }
  const named = trace.mentions.flatMap(({ folder, words }) => words.map((word) => trace.path(word, folder)));
  const searched = effects.flatMap((effect) => (effect.kind === 'show' ? (effect.value.doubt?.()?.files ?? []) : []));
  return objectToFiles('denied-look', unique([...named, ...searched]), world.isProtected);
}
