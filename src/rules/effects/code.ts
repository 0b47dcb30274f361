// Finds code that prints the environment, a secret variable or a secret file, in the common languages.

export interface Reached {
  /** `*` for the whole environment. */
  readonly variables: string[];
  readonly files: string[];
}

const QUOTED_NAME = `['"\`](\\w+)['"\`]`;
const WHOLE = String.raw`(?:process\.env|Bun\.env|os\.environ|\$_ENV|\bENV(?=[.[])|\benviron)\b`;
const WHOLE_ACCESS = [
  // process.env or os.environ.items(), with no name picked from it
  String.raw`${WHOLE}(?!\??\.(?!items|values|copy|to_|inspect|each)|\[)`,
  // Perl's %ENV, and Ruby's `p ENV`
  String.raw`%ENV\b|(?<=\b(?:pp?|puts) )ENV\b(?![.[])`,
  String.raw`\bos\.Environ\(\)|\b(?:System\.)?getenv\(\)|Deno\.env\.toObject\(\)|\bdotenv_values\([^()]*\)`,
  // dotenv.config() gives all that it has loaded
  String.raw`(?:require\(['"]dotenv['"]\)|\bdotenv)\.config\([^()]*\)(?!\.parsed\??[.[])`,
];
/** Each group is a variable's name, except the last, which is a file. With no group, it is the whole environment. */
const ACCESS = [
  // process.env.NAME, os.environ['NAME'], ENV.fetch('NAME')
  String.raw`${WHOLE}(?:\??\.([A-Z_][A-Z\d_]*)\b|\[${QUOTED_NAME}\]|\.(?:get|fetch)\(${QUOTED_NAME}[^()]*\))`,
  // os.Getenv("NAME"), Deno.env.get('NAME'), std::env::var("NAME")
  String.raw`\b(?:\w+[.:]+){0,3}(?:[Gg]et_?[Ee]nv|env\.get|env::var|GetEnvironmentVariable)\(${QUOTED_NAME}[^()]*\)`,
  // Perl's $ENV{NAME}
  String.raw`\$ENV\{['"]?([A-Z]\w*)['"]?\}`,
  ...WHOLE_ACCESS,
  // fs.readFileSync('.env') or open('.env'), but not open('.env', 'w') or Path('.env').exists()
  String.raw`(?:require\([^()]*\)\.)?\b(?:\w+\.){0,2}(?:readFile(?:Sync)?|readTextFile(?:Sync)?|ReadFile|open|read|readlines|file_get_contents|Path)\(['"]([^'"\n]+)['"](?![^()]*['"][wax]b?['"])[^()]*\)(?!\.(?:exists|is_|stat|write|unlink|touch|name))`,
].join('|');
const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60(?:\\.|[^\x60\\])*\x60`;
const COMMENT = String.raw`(?<!:)//.*|/\*[^]*?\*/|(?<!\S)#[ !].*`;
const TOKEN = new RegExp(`(?<comment>${COMMENT})|${ACCESS}|(?<string>(?:\\bf)?(?:${STRING}))`, 'gm');
/** A loader that is given a path returns that file, and not the whole environment. */
const LOADS_FILE =
  /(?:(?:require\(['"]dotenv['"]\)|\bdotenv)\.config\(\{ *path: *|\bdotenv_values\()(['"][^'"\n]+['"])[^()]*\)(?!\.parsed\??[.[])/g;
const MENTION = /env|ENV|Env|\.vars/;

/** An access is rewritten as §NAME§, §*§ or §@file§. */
const MARK = '§[^§]+§';
/** Uses that tell only whether a value is there, or how long it is. */
const PRESENCE = new RegExp(
  [
    // !§KEY§, typeof §KEY§, null == §KEY§
    String.raw`(?:!|\b(?:typeof|in|not|if|keys|exists|defined) +|[=!]==? *)${MARK}(?!\.items|\.values)`,
    // §KEY§ ? a : b, §KEY§.trim() === '', §KEY§.length, §KEY§.startsWith(…)
    String.raw`${MARK}(?:\??\.\w+\([^()]*\))*(?: *(?:\?(?![?.])|&&|[=!]==?|[<>]|\bis\b|\band\b)|\??\.(?:length|size|count|keys|is_ok|nil|empty|error|(?:starts|ends)_?[wW]ith|includes)\b)`,
    // (§KEY§ || "").length
    String.raw`\(${MARK} *(?:\|\||\?\?|or) *""\)\.length`,
  ].join('|'),
  'g',
);
const PRINTS =
  /^(console\.\w+|(\w+\.)?(log|logger|logging)\.\w+|.*\bstd(out|err)\.write|p?print\w*!?|pprint\.pprint|eprintln!|fmt\.F?[Pp]rint\w*|System\.(out|err)\.print\w*|Console\.Write\w*|var_dump|(res|Response|NextResponse)\.(json|send)|jsonify)$/;
/** Calls whose result still shows their argument. Any other call uses the secret, and prints something else. */
const SHOWS =
  /^$|(^|\.)(stringify|dumps|String|str|repr|dict|format|join|inspect|entries|values|encodeURIComponent|from|btoa|b64encode|quote|Sprintf)$/;

/** The code with each access replaced by a mark, and with its comments and the text of its strings left out. */
function markAccesses(code: string): string {
  return code.replace(TOKEN, (token, ...groups) => {
    const { comment, string } = groups.at(-1);
    if (comment) return '';
    if (string) {
      const holes =
        token[0] === 'f' ? /\{([^{}]*)\}/g : token[0] === "'" ? /$^/g : /(?:[$#]\{([^{}]*)\})|(\$ENV\{\w+\})/g;
      return `""${Array.from(token.matchAll(holes), (hole) => `+(${markAccesses(hole[1] ?? hole[2] ?? '')})`).join('')}`;
    }
    const [name, file] = [groups.slice(1, 6).find(Boolean), groups[6]];
    return `§${file ? `@${file}` : (name ?? '*')}§`;
  });
}

/** Follows one step of naming: `const key = process.env.KEY`, or a loop over the environment's values. */
function withAliases(code: string): string {
  const direct = [...code.matchAll(new RegExp(`\\b(\\w+) *= *(${MARK})(?:\\.\\w+\\(\\))? *(?:;|$)`, 'gm'))];
  const looped = [...code.matchAll(/, *(\w+)\]? +(?:in|of) +[\w.(]*(?=§\*§\.items|(?<=entries\()§)(§\*§)/g)];
  // A name that is declared twice may mean something else by the time it is printed.
  const isUnique = ([, name]: RegExpExecArray): boolean =>
    (code.match(new RegExp(`\\b(const|let|var|for) +${name}\\b`, 'g'))?.length ?? 0) < 2;
  return [...direct, ...looped]
    .slice(0, 50)
    .filter(isUnique)
    .reduce((text, [, name, mark = '']) => {
      // A setting picked from an alias of the whole environment is judged by its own name.
      const picked =
        mark === '§*§' ? text.replace(new RegExp(`(?<![.\\w])${name}\\.([A-Z_][A-Z\\d_]*)\\b`, 'g'), '§$1§') : text;
      return picked.replace(new RegExp(`(?<![.\\w§])${name}\\b(?! *[:=[]|\\.get)`, 'g'), () => mark);
    }, code);
}

function readMarks(marks: string[]): Reached {
  const inside = marks.map((mark) => mark.slice(1, -1));
  return {
    variables: inside.filter((name) => name[0] !== '@'),
    files: inside.filter((name) => name[0] === '@').map((name) => name.slice(1)),
  };
}

/** `printsResult` is for code whose last expression is printed, as by `node -p`. */
export function analyseCode(source: string, printsResult = false): { printed: Reached; used: Reached } {
  const code = MENTION.test(source)
    ? withAliases(markAccesses(source.replaceAll('§', '').replace(LOADS_FILE, 'readFile($1)'))).replace(PRESENCE, '0')
    : '';
  // `puts x` and `echo x` become calls, so that one walk over the brackets finds what is printed.
  const statements = code.replace(
    /(^|[;{:] *)[ \t]*(?:print|puts|say|pp?|echo) +(?![ =]|in )([^;\n]+)/gm,
    '$1print($2)',
  );
  const lastStart =
    Math.max(statements.trimEnd().replace(/;$/, '').lastIndexOf(';'), statements.trimEnd().lastIndexOf('\n')) + 1;
  const whole = printsResult ? `${statements.slice(0, lastStart)}print(${statements.slice(lastStart)})` : statements;
  const calls: string[] = [];
  const printed: string[] = [];
  for (const [token, callee] of whole.matchAll(/§[^§]+§|(?<![\w.!])([\w.!]*)\(|\)/g)) {
    if (callee !== undefined) calls.push(callee);
    else if (token === ')') calls.pop();
    else if (PRINTS.test(calls.findLast((name) => !SHOWS.test(name)) ?? '')) printed.push(token);
  }
  return { printed: readMarks(printed), used: readMarks(code.match(new RegExp(MARK, 'g')) ?? []) };
}

/** The same for a shell script: a bare dump, or an echo that goes to neither a pipe nor a file. */
export function printedByScript(source: string): Reached {
  const echoes = source.match(/^[ \t]*(?:echo|printf) [^|>\n]*$/gm) ?? [];
  const names = echoes.flatMap((line) => [
    ...line.replace(/^([^"']*)'[^']*'/, '$1').matchAll(/(?<!\\)\$\{?([A-Z]\w*)\b(?!:?\+)/g),
  ]);
  const dumps = /^[ \t]*(printenv|env|export -p)[ \t]*(\| *sort[ \t]*)?$/m.test(source) ? ['*'] : [];
  return { variables: [...dumps, ...names.map(([, name = '']) => name)], files: [] };
}
