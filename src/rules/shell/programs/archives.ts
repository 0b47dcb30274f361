// Programs that pack and unpack files.
import { resolvePath } from '../../../platform/paths';
import { judgeFileRemoval } from '../../removal';
import { globHits } from '../../search';
import { NOTHING, OPAQUE, transformed, type Value } from '../../value';
import { judgeOverwriting } from '../../writing';
import type { Shell } from '../shell';
import { carried, writtenTo } from './file-commands';
import { inputOf, named, Options, type Program, texts } from './invocation';

interface Unpacking {
  readonly format: 'tar' | 'zip';
  readonly archive: string;
  readonly folder: string;
  readonly members: readonly string[];
  readonly exclude: readonly string[];
  /** The path that a member gets in the folder. */
  readonly placed: (member: string) => string;
}

function unpacked(shell: Shell, { format, archive, folder, members, exclude, placed }: Unpacking): Value {
  const { judge } = shell;
  const [path, target] = [shell.path(archive), shell.path(folder)];
  if (judge.dormant || judge.world.kindOf(path) !== 'file') return OPAQUE;
  const atRisk = new Set(judge.world.secretFilesUnder(target));
  const isChosen = (member: string): boolean => {
    const hits = (glob: string): boolean => globHits(glob, member);
    return !exclude.some(hits) && (members.length === 0 || members.some(hits));
  };
  const replaced = (atRisk.size > 0 ? (judge.world.archiveMembers?.(path, format) ?? []) : []).flatMap((member) => {
    const file = resolvePath(target, placed(member));
    return atRisk.has(file) && isChosen(member) ? file : [];
  });
  judgeOverwriting(judge, replaced);
  return OPAQUE;
}

const tar: Program = ({ shell, args: [first = NOTHING, ...rest] }) => {
  const options = new Options(
    [first.text[0] === '-' ? first : { text: `-${first.text.replace(/f(.+)/, '$1f')}` }, ...rest],
    '-f -C -T -X --file --directory --exclude --strip-components',
  );
  const [archive, folder = '.'] = [options.value('-f --file'), options.value('-C --directory')];
  const exclude = texts(options.values('--exclude'));
  if (options.has('-X --exclude-from --exclude-vcs-ignores')) return OPAQUE;
  if (archive && options.has('-x --extract') && !options.has('-k -O --keep-old-files --skip-old-files --to-stdout')) {
    const stripped = Number(options.value('--strip-components') ?? 0);
    const placed = (member: string): string => member.split('/').slice(stripped).join('/');
    return unpacked(shell, { format: 'tar', archive, folder, exclude, members: texts(options.operands), placed });
  }
  if (!options.has('-c -r -u --create')) return OPAQUE;
  const inner = shell.fork();
  inner.folder = shell.path(folder);
  return writtenTo(shell, archive, carried(inner, options.operands, exclude));
};

/** zip and unzip take all that follows -x as patterns to leave out. */
function zipArguments(args: readonly Value[]): { options: Options; exclude: string[] } {
  const split = [...texts(args), '-x'].indexOf('-x');
  const exclude = texts(args.slice(split + 1)).map((glob) => glob.replace(/^\*\/|\/\*$/g, ''));
  return { options: new Options(args.slice(0, split), '-d'), exclude };
}

const zip: Program = ({ shell, args }) => {
  const { options, exclude } = zipArguments(args);
  const [archive, ...files] = options.operands;
  return options.has('-d') ? OPAQUE : writtenTo(shell, archive?.text, carried(shell, files, exclude));
};

const unzip: Program = ({ shell, args }) => {
  const { options, exclude } = zipArguments(args);
  const [archive = '', ...members] = texts(options.operands);
  // Without -o, it asks before it overwrites.
  if (!options.has('-o') || options.has('-l -p -t')) return OPAQUE;
  const folder = new Options(args, '-d').value('-d') ?? '.';
  const placed = (member: string): string => (options.has('-j') ? member.replace(/.*\//, '') : member);
  return unpacked(shell, { format: 'zip', archive, folder, exclude, members, placed });
};

const compress: Program = (call) => {
  const options = new Options(call.args);
  if (options.has('-c --stdout') || options.operands.length === 0) return transformed(inputOf(call, options.operands));
  const paths = texts(options.operands).map((path) => call.shell.path(path));
  if (!options.has('-k --keep -d')) judgeFileRemoval(call.shell.judge, paths);
  return NOTHING;
};

export const archives: Record<string, Program> = { ...named('gzip bzip2 xz', compress), tar, zip, unzip };
