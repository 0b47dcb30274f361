// Finds the files that a short script removes, overwrites or copies, where it spells their names out.

export interface Changes {
  readonly removed: string[];
  readonly written: string[];
  readonly copied: { readonly from: string; readonly to: string }[];
}

const QUOTED = String.raw`['"\x60]([^'"\x60\n]+)['"\x60]`;

/** Each takes the expression for a path. */
const removing = (path: string): RegExp =>
  new RegExp(
    String.raw`\b(?:unlink|rm|remove|rmtree|rename|delete)(?:Sync)?\(${path}|(?:Path\(${path}\)|\b${path})\.(?:unlink|rename)\(`,
    'g',
  );
const writing = (path: string): RegExp =>
  new RegExp(
    String.raw`\b(?:writeFile(?:Sync)?|File\.write|file_put_contents)\(${path}|\bopen\(${path}, *(?:mode=)?['"]w|(?:Path\(${path}\)|\b${path})\.write_`,
    'g',
  );
const reading = (path: string): RegExp =>
  new RegExp(String.raw`\bread\w*\(${path}|\b${path}\)?\.read|\bopen\(${path}(?:\)|, *(?:['"]r|enc))`);
const TEXTS = new RegExp(QUOTED, 'g');
const COPIES = new RegExp(String.raw`\b(?:copy\w*|cp(?:Sync)?)\(${QUOTED}, *${QUOTED}`, 'g');
/** `file = join(process.cwd(), '.env')`, or a loop over a list of names. */
const BINDING = /\b(\w+) *(=(?![=>])| of | in )(\[[^\]]{1,300}\]|[^;\n=:{]{1,300})/g;
const PATH_WORDS = /\b(os|path|pathlib|Path|join|resolve|process|cwd|getcwd|__dirname)\b/g;

const textsBy = (pattern: RegExp, code: string): string[] =>
  Array.from(code.matchAll(pattern), (match) => match.slice(1).find(Boolean) ?? '');

/** The paths that a variable gets. One that depends on another variable, such as a temporary folder, is not known. */
function boundPaths(sign: string, expression: string): string[] {
  const given = expression.replace(/require\([^()]*\)/g, '');
  const parts = textsBy(TEXTS, given);
  if (parts.length === 0 || /\w/.test(given.replace(TEXTS, '').replace(PATH_WORDS, ''))) return [];
  return sign === '=' ? [parts.join('/')] : parts;
}

export function changesIn(code: string): Changes {
  const variables = Array.from(code.matchAll(BINDING), ([, name, sign = '', given = '']) => ({
    name: `${name}\\b`,
    paths: boundPaths(sign, given),
  }))
    .filter(({ paths }) => paths.length > 0)
    .slice(0, 50);
  return {
    removed: [
      ...textsBy(removing(QUOTED), code),
      ...variables.flatMap(({ name, paths }) => (removing(name).test(code) ? paths : [])),
    ],
    written: [
      ...textsBy(writing(QUOTED), code),
      // A file that is read first is being edited.
      ...variables.flatMap(({ name, paths }) => (writing(name).test(code) && !reading(name).test(code) ? paths : [])),
    ],
    copied: Array.from(code.matchAll(COPIES), ([, from = '', to = '']) => ({ from, to })),
  };
}
