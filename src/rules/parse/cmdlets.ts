// Says PowerShell's cmdlets in terms of the programs that the rules know.
import { literal, type Node, pipeline, simple, textOf, type Word } from './syntax';

/**
 * Each cmdlet with its aliases, the command that it amounts to, and its parameters in the order in which they are
 * taken by position. In the command, `$path` stands for a parameter's values, and `-T=$infile` for an option with them.
 */
const CMDLETS: [names: string, command: string, positions: string][] = [
  ['get-content gc cat type more format-hex fhx', 'cat $path', 'path'],
  ['select-string sls', 'grep -E -i -C=$context -e=$pattern $path', 'pattern path'],
  ['set-content out-file clear-content clc', 'sponge $path', 'path value'],
  ['add-content ac', 'sponge -a $path', 'path value'],
  ['new-item ni', 'sponge $path', 'path'],
  ['tee-object', 'tee $path', 'path'],
  ['remove-item ri rm del erase rd rmdir', 'rm -r $path', 'path'],
  ['copy-item cpi cp copy', 'cp --exclude=$exclude $path $destination', 'path destination'],
  ['move-item mi mv move rename-item ren rni', 'mv $path $destination', 'path destination'],
  ['compress-archive', 'zip $destination $path', 'path destination'],
  ['invoke-restmethod irm invoke-webrequest iwr', 'curl -T=$infile -d=$body -o=$outfile $uri', 'uri'],
  ['get-childitem gci ls dir get-item gi', 'ls -a $path', 'path'],
  ['write-output write-host write-error write echo', 'echo $path', 'path'],
  ['set-location sl cd chdir push-location', 'cd $path', 'path'],
  ['test-path measure-object measure out-null', 'wc', 'path'],
  [
    'select-object select sort-object sort format-table ft format-list fl out-string out-host convertto-json',
    'cat',
    'property',
  ],
];

const SAME_AS: Record<string, string> = {
  literalpath: 'path',
  filepath: 'path',
  filter: 'path',
  object: 'path',
  newname: 'destination',
  destinationpath: 'destination',
  expandproperty: 'property',
};
const SWITCHES = (
  'raw force recurse append quiet nonewline simplematch casesensitive wait name file directory hidden whatif ' +
  'noclobber autosize update usebasicparsing r rf f l la a'
).split(' ');
/** `-Confirm:$false`, and cmd's `/f`. */
const OTHER_SWITCH = /^-\w+:|^\/[a-z]$/;
/** These take the files that are piped to them. */
const TAKES_PIPED_FILES = /^(get-content|gc|remove-item|ri|rm|del|compress-archive)$/;

/** Each argument is a list, as in `Remove-Item a, b`. */
function bindParameters(args: readonly Word[][], positions: string[]): Map<string, Word[]> {
  const values = new Map<string, Word[]>();
  const add = (name: string, words: Word[]): unknown => values.set(name, [...(values.get(name) ?? []), ...words]);
  const positional: Word[][] = [];
  for (let at = 0; at < args.length; at++) {
    const list = args[at] ?? [];
    const text = textOf(list[0])?.toLowerCase() ?? '';
    const name = /^-([a-z]+)$/.exec(text)?.[1];
    if (name) add(SAME_AS[name] ?? name, SWITCHES.includes(name) ? [] : (args[++at] ?? []));
    else if (!OTHER_SWITCH.test(text)) positional.push(list);
  }
  const open = positions.filter((name) => !values.has(name));
  for (const [at, list] of positional.entries()) add(open[at] ?? 'path', list);
  return values;
}

function fillIn(template: string, values: ReadonlyMap<string, readonly Word[]> = new Map()): Node {
  const words = template.split(' ').flatMap((part) => {
    const [, option, name] = /^(?:(.+)=)?\$(\w+)$/.exec(part) ?? [];
    if (!name) return [literal(part)];
    return (values.get(name) ?? []).flatMap((word) => (option ? [literal(option), word] : [word]));
  });
  return simple(words);
}

/** `start` is where the command starts in the source. It is kept for a program, and not for a cmdlet. */
export function asPosixCommand(args: readonly Word[][], start: number): Node {
  const name = textOf(args[0]?.[0])?.toLowerCase() ?? '';
  const [, template, positions = ''] = CMDLETS.find(([names]) => names.split(' ').includes(name)) ?? [];
  if (!template) return { ...simple(args.flat()), start };
  const values = bindParameters(args.slice(1), positions.split(' '));
  const first = (parameter: string): string => textOf(values.get(parameter)?.[0]) ?? '';
  const paths = values.get('include') ?? values.get('path') ?? [];
  values.set('path', paths);

  if (values.has('whatif') || values.has('quiet') || /^(name|key)$/i.test(first('property'))) return fillIn('wc');
  // Without -Force, New-Item leaves an existing file alone.
  const makesFile = values.has('force') && !/^d/i.test(first('itemtype') + first('type'));
  if (/^(new-item|ni)$/.test(name) && !makesFile) return fillIn('mkdir');
  const variable = /^env:[\\/]?(.*)$/i.exec(first('path'))?.[1]?.toUpperCase();
  if (variable !== undefined) {
    if (!/^(cat|ls)/.test(template) || values.has('name')) return fillIn(':');
    return fillIn(/^\w+$/.test(variable) ? `printenv ${variable}` : 'printenv');
  }
  // What -Exclude leaves is not worked out, so those files are left to masking and undo.
  if (values.has('exclude') && /^(ls|rm)/.test(template)) return fillIn('wc');
  if (template.startsWith('ls') && values.has('recurse')) {
    // The last path is a name to look for at any depth.
    return simple(['find', '-name', textOf(paths.at(-1)) ?? '*'].map((text) => literal(text)));
  }
  const prefix = paths.length === 0 && TAKES_PIPED_FILES.test(name) ? 'xargs ' : '';
  const command = fillIn(`${prefix}${template}${values.has('append') ? ' -a' : ''}`, values);
  return values.has('value') ? pipeline(fillIn('echo $value', values), command) : command;
}
