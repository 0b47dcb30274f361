// Finds code that prints the environment, a variable or a file.
import { type Accesses, ENVIRONMENT_MARK, MARK, markAccesses, readMarks } from './accesses';

const re = String.raw;
const MAY_READ_SECRETS = /env|ENV|Env|\.vars/;
const MOST_ALIASES = 50;

const COMPARISON = re` *(?:\?(?![?.])|&&|[=!]==?|[<>]|\bis\b|\band\b)`;
const MEASURE = re`\??\.(?:length|size|count|keys|is_ok|nil|empty|error|(?:starts|ends)_?[wW]ith|includes)\b`;
/** Uses that tell only whether a value is there, or how long it is. */
const TESTS_PRESENCE = new RegExp(
  [
    // !§KEY§, typeof §KEY§, null == §KEY§
    re`(?:!|\b(?:typeof|in|not|if|keys|exists|defined) +|[=!]==? *)${MARK}(?!\.items|\.values)`,
    // §KEY§ ? a : b, §KEY§.trim() === '', §KEY§.length, §KEY§.startsWith(…)
    re`${MARK}(?:\??\.\w+\([^()]*\))*(?:${COMPARISON}|${MEASURE})`,
    // (§KEY§ || "").length
    re`\(${MARK} *(?:\|\||\?\?|or) *""\)\.length`,
  ].join('|'),
  'g',
);

const PRINTING_CALLS = [
  re`console\.\w+|(\w+\.)?(log|logger|logging)\.\w+|.*\bstd(out|err)\.write`,
  re`p?print\w*!?|pprint\.pprint|eprintln!|var_dump`,
  re`fmt\.F?[Pp]rint\w*|System\.(out|err)\.print\w*|Console\.Write\w*`,
  // A server's answer is printed by the agent's next curl.
  re`(res|Response|NextResponse)\.(json|send)|jsonify`,
];
const PRINTS = new RegExp(`^(${PRINTING_CALLS.join('|')})$`);
/** Calls whose result still shows their argument. Any other call uses the secret, and gives something else. */
const PASSING_CALLS =
  'stringify dumps String str repr dict format join inspect entries values encodeURIComponent from btoa b64encode quote Sprintf';
const passesArgument = (callee: string): boolean =>
  callee === '' || PASSING_CALLS.split(' ').includes(callee.slice(callee.lastIndexOf('.') + 1));

/** `key = §KEY§` or `key = §KEY§.strip()`. */
const ASSIGNS_ALIAS = new RegExp(re`\b(\w+) *= *(${MARK})(?:\.\w+\(\))? *(?:;|$)`, 'gm');
/** `for name, value in §*§.items()` or `for (const [name, value] of Object.entries(§*§))`. */
const LOOPS_OVER_VALUES = /, *(\w+)\]? +(?:in|of) +[\w.(]*(?=§\*§\.items|(?<=entries\()§)(§\*§)/g;
/** `puts x` or `echo x`. */
const PRINTS_WITHOUT_BRACKETS = /(^|[;{:] *)[ \t]*(?:print|puts|say|pp?|echo) +(?![ =]|in )([^;\n]+)/gm;
const MARK_OR_BRACKET = new RegExp(re`${MARK}|(?<![\w.!])([\w.!]*)\(|\)`, 'g');

function replaceAlias(code: string, alias: string, mark: string): string {
  const use = re`(?<![.\w§])${alias}\b`;
  // A setting that is picked from an alias of the whole environment is judged by its own name.
  const picksName = new RegExp(re`${use}\.([A-Z_][A-Z\d_]*)\b`, 'g');
  const picked = mark === ENVIRONMENT_MARK ? code.replace(picksName, '§$1§') : code;
  return picked.replace(new RegExp(re`${use}(?! *[:=[]|\.get)`, 'g'), () => mark);
}

/** Follows one step of naming, as in `const key = process.env.KEY`. */
function replaceAliases(code: string): string {
  const aliases = [...code.matchAll(ASSIGNS_ALIAS), ...code.matchAll(LOOPS_OVER_VALUES)];
  let replaced = code;
  for (const [, alias = '', mark = ''] of aliases.slice(0, MOST_ALIASES)) {
    // A name that is declared twice may mean something else by the time it is printed.
    const declarations = code.match(new RegExp(re`\b(const|let|var|for) +${alias}\b`, 'g')) ?? [];
    if (declarations.length < 2) replaced = replaceAlias(replaced, alias, mark);
  }
  return replaced;
}

function printLastStatement(code: string): string {
  const trimmed = code.trimEnd().replace(/;$/, '');
  const start = Math.max(trimmed.lastIndexOf(';'), trimmed.lastIndexOf('\n')) + 1;
  return `${code.slice(0, start)}print(${code.slice(start)})`;
}

/** The marks that stand inside a printing call, with nothing but passing calls in between. */
function printedMarks(code: string): string[] {
  const openCalls: string[] = [];
  const printed: string[] = [];
  for (const [token, callee] of code.matchAll(MARK_OR_BRACKET)) {
    if (callee !== undefined) openCalls.push(callee);
    else if (token === ')') openCalls.pop();
    else if (PRINTS.test(openCalls.findLast((name) => !passesArgument(name)) ?? '')) printed.push(token);
  }
  return printed;
}

/** `printsResult` is for code whose last expression is printed, as by `node -p`. */
export function analyseCode(source: string, printsResult = false): { printed: Accesses; used: Accesses } {
  const marked = MAY_READ_SECRETS.test(source) ? markAccesses(source) : '';
  const code = replaceAliases(marked).replace(TESTS_PRESENCE, '0').replace(PRINTS_WITHOUT_BRACKETS, '$1print($2)');
  return {
    printed: readMarks(printedMarks(printsResult ? printLastStatement(code) : code)),
    used: readMarks(code.match(new RegExp(MARK, 'g')) ?? []),
  };
}

/** An echo that goes to neither a pipe nor a file. */
const ECHO_LINE = /^[ \t]*(?:echo|printf) [^|>\n]*$/gm;
const LEADING_SINGLE_QUOTES = /^([^"']*)'[^']*'/;
/** `$NAME` or `${NAME}`, but neither `\$NAME` nor `${NAME:+set}`. */
const EXPANDS_VARIABLE = /(?<!\\)\$\{?([A-Z]\w*)\b(?!:?\+)/g;
const DUMP_LINE = /^[ \t]*(printenv|env|export -p)[ \t]*(\| *sort[ \t]*)?$/m;

export function printedByShellScript(source: string): Accesses {
  const echoes = (source.match(ECHO_LINE) ?? []).map((line) => line.replace(LEADING_SINGLE_QUOTES, '$1'));
  const names = Array.from(echoes.join('\n').matchAll(EXPANDS_VARIABLE), ([, name = '']) => name);
  return { variables: DUMP_LINE.test(source) ? ['*', ...names] : names, files: [] };
}
