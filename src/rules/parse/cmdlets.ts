// Says PowerShell's cmdlets in terms of the programs that the rules know.
import { literal, type Node, pipeline, plainCommand, simple, textOf, type Word } from './syntax';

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
  ['compress-archive', 'zip -r $destination $path', 'path destination'],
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

/** `Env:`, `Env:\` or `Env:NAME`. */
const ENVIRONMENT_DRIVE = /^env:[\\/]?(.*)$/i;
const DOES_NOTHING = plainCommand(':');

type BoundParameters = Map<string, Word[]>;

/** Each argument is a list, as in `Remove-Item a, b`. */
function bindParameters(args: readonly Word[][], positions: string[]): BoundParameters {
  const parameters: BoundParameters = new Map();
  const add = (name: string, words: Word[]): unknown =>
    parameters.set(name, [...(parameters.get(name) ?? []), ...words]);
  const positional: Word[][] = [];
  for (let at = 0; at < args.length; at++) {
    const list = args[at] ?? [];
    const text = textOf(list[0])?.toLowerCase() ?? '';
    const name = /^-([a-z]+)$/.exec(text)?.[1];
    if (name) add(SAME_AS[name] ?? name, SWITCHES.includes(name) ? [] : (args[++at] ?? []));
    else if (!OTHER_SWITCH.test(text)) positional.push(list);
  }
  const unbound = positions.filter((name) => !parameters.has(name));
  for (const [at, list] of positional.entries()) add(unbound[at] ?? 'path', list);
  // -Include narrows the path down, as in `Remove-Item * -Include *.log`.
  parameters.set('path', parameters.get('include') ?? parameters.get('path') ?? []);
  return parameters;
}

function fillIn(template: string, parameters: BoundParameters): Node {
  const words = template.split(' ').flatMap((part) => {
    const [, option, name] = /^(?:(.+)=)?\$(\w+)$/.exec(part) ?? [];
    if (!name) return [literal(part)];
    return (parameters.get(name) ?? []).flatMap((word) => (option ? [literal(option), word] : [word]));
  });
  return simple(words);
}

const firstText = (parameters: BoundParameters, name: string): string => textOf(parameters.get(name)?.[0]) ?? '';

/** True where the parameters leave nothing for the rules to judge. */
function isHarmless(name: string, program: string, parameters: BoundParameters): boolean {
  if (parameters.has('whatif') || parameters.has('quiet')) return true;
  if (/^(name|key)$/i.test(firstText(parameters, 'property'))) return true;
  if (name === 'new-item' || name === 'ni') {
    const makesFolder = /^d/i.test(firstText(parameters, 'itemtype') + firstText(parameters, 'type'));
    // Without -Force, New-Item leaves an existing file alone.
    return makesFolder || !parameters.has('force');
  }
  // What -Exclude leaves is not worked out, so those files are left to masking and undo.
  return parameters.has('exclude') && (program === 'ls' || program === 'rm');
}

/** `start` is where the command starts in the source. It is kept for a program, and not for a cmdlet. */
export function asPosixCommand(args: readonly Word[][], start: number): Node {
  const name = textOf(args[0]?.[0])?.toLowerCase() ?? '';
  const [, template, positions = ''] = CMDLETS.find(([names]) => names.split(' ').includes(name)) ?? [];
  if (!template) return { ...simple(args.flat()), start };
  const [program = ''] = template.split(' ');
  const parameters = bindParameters(args.slice(1), positions.split(' '));
  const paths = parameters.get('path') ?? [];

  const variable = ENVIRONMENT_DRIVE.exec(firstText(parameters, 'path'))?.[1]?.toUpperCase();
  if (variable !== undefined) {
    const showsValues = (program === 'cat' || program === 'ls') && !parameters.has('name');
    if (!showsValues) return DOES_NOTHING;
    return /^\w+$/.test(variable) ? plainCommand('printenv', variable) : plainCommand('printenv');
  }
  if (isHarmless(name, program, parameters)) return DOES_NOTHING;
  // The last path is a name to look for at any depth.
  if (program === 'ls' && parameters.has('recurse')) return plainCommand('find', '-name', textOf(paths.at(-1)) ?? '*');

  const prefix = paths.length === 0 && TAKES_PIPED_FILES.test(name) ? 'xargs -0 ' : '';
  const command = fillIn(`${prefix}${template}${parameters.has('append') ? ' -a' : ''}`, parameters);
  return parameters.has('value') ? pipeline(fillIn('echo $value', parameters), command) : command;
}
