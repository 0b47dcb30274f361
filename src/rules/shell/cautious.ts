// For a command that did not parse, such as one in zsh's own syntax. It goes by mentions, so it errs towards refusing.

import { unique } from '../../core/text';
import { judgeFileRemoval } from '../removal';
import { joined, NOTHING, secretValue, type Value } from '../value';
import type { Shell } from './shell';

const SHOWS =
  /\b(cat|bat|head|tail|less|more|grep|rg|sed|awk|cut|sort|nl|tac|rev|xxd|od|base64|strings|diff|echo|printf?|curl)\b|\$\(</;
const DESTROYS = /\b(rm|mv|shred|truncate)\b/;
const DUMPS = /(^|[;&|({\n])\s*(printenv|env|export|set|declare -[px]|typeset)\s*($|[;&|)}\n])/;

export function cautiousCheck(shell: Shell, source: string): Value {
  if (DUMPS.test(source)) return secretValue({ environment: true });
  // A glob qualifier or a star can hide the rest of the name.
  const words = unique(source.replaceAll('*', '').split(/[\s'"`;&|<>(){}=]+/));
  const paths = words
    .map((word) => shell.path(word))
    .filter(shell.judge.world.hasProtectedName)
    .slice(0, 200);
  if (DESTROYS.test(source)) judgeFileRemoval(shell.judge, paths);
  if (!SHOWS.test(source)) return NOTHING;
  const names = [...source.matchAll(/\$\{?(?:\(\w+\))?([A-Z]\w+)/g)].slice(0, 200).map(([, name = '']) => name);
  return joined([
    NOTHING,
    ...paths.map((path) => shell.judge.read(path)),
    ...names.map((name) => shell.variable(name)),
  ]);
}
