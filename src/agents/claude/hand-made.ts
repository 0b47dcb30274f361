// Recognises the widely copied set-up of four deny rules, a protect-env script and a passage in ~/AGENTS.md.
import { join } from 'node:path';
import { asList, asText, dig } from '../../core/json';
import { type JsonPath, parseStrict, removeAll } from '../../edits/json';
import { attempt, readText } from '../../platform/files';
import type { HandMade, Site } from '../agent';

const SCRIPT = /\b(protect|block|guard)[-_](dot)?env\w*\.sh\b/;
const RULE = /^(Read|Edit)\(\*\*\/\.env(\.\*)?\)$/;
/** A line that introduces a list, then the list. */
const PASSAGE = /^(?:(?![-*] )\S.*(?:secret|environ).*\r?\n(?:\r?\n)?)?(?:[-*] .*(?:\r?\n|$)(?:[ \t]+\S.*\r?\n)*)+/gim;

function scriptEntries(text: string): JsonPath[] {
  const at = ['hooks', 'PreToolUse'];
  return asList(dig(parseStrict(text), ...at)).flatMap((group, index) => {
    const handlers = asList(dig(group, 'hooks'));
    const paths = handlers.flatMap((handler, inner) =>
      SCRIPT.test(asText(dig(handler, 'command'))) ? [[...at, index, 'hooks', inner]] : [],
    );
    return paths.length > 0 && paths.length === handlers.length ? [[...at, index]] : paths;
  });
}

function withoutEntries(text: string): string {
  const at = ['permissions', 'deny'];
  const rules = asList(dig(parseStrict(text), ...at)).flatMap((rule, index) =>
    RULE.test(asText(rule)) ? [[...at, index]] : [],
  );
  return removeAll(text, [...rules, ...scriptEntries(text)]);
}

/** The user's other points in the same list stay. */
function withoutPassage(text: string): string {
  const isAboutSecrets = /\.env\b|secret|variable|hook/i;
  return text.replace(PASSAGE, (passage) => {
    if (!SCRIPT.test(passage)) return passage;
    const [introduction = '', ...points] = passage.split(/^(?=[-*] )/m);
    const kept = [...(/^[-*] /.test(introduction) ? [introduction] : []), ...points].filter(
      (point) => !isAboutSecrets.test(point),
    );
    return kept.length > 0 && !/^[-*] /.test(introduction) ? introduction + kept.join('') : kept.join('');
  });
}

export function handMade({ machine, folder }: Site): HandMade[] {
  const [settings, instructions] = [join(folder, 'settings.json'), join(machine.home, 'AGENTS.md')];
  const hasHook = attempt(() => scriptEntries(readText(settings) ?? '{}').length > 0);
  const passage = readText(instructions) ?? '';
  const hasPassage = withoutPassage(passage) !== passage;
  return [
    ...(hasHook || (hasPassage && readText(settings)) ? [{ path: settings, without: withoutEntries }] : []),
    ...(hasPassage ? [{ path: instructions, without: withoutPassage }] : []),
  ];
}
