// Finds where code in the common languages reads the environment, a variable or a file, and puts a mark there.
// The marks are §*§, §NAME§ and §@file§. They let printing.ts treat every language alike.

/** What some code reads. */
export interface Accesses {
  /** `*` stands for the whole environment. */
  readonly variables: string[];
  readonly files: string[];
}

export const MARK = '§[^§]+§';
export const ENVIRONMENT_MARK = '§*§';

const re = String.raw;
const QUOTED_NAME = re`['"\x60](\w+)['"\x60]`;
const REST_OF_CALL = re`[^()]*\)`;
const ENVIRONMENT = re`(?:process\.env|Bun\.env|os\.environ|\$_ENV|\bENV(?=[.[])|\benviron)\b`;
const DOTENV_CONFIG = re`(?:require\(['"]dotenv['"]\)|\bdotenv)\.config\(`;
/** Anything but `.parsed.NAME`. */
const PICKS_NO_NAME = re`(?!\.parsed\??[.[])`;

/** Each has one group, for the variable's name. */
const READS_VARIABLE = [
  // process.env.NAME
  re`${ENVIRONMENT}\??\.([A-Z_][A-Z\d_]*)\b`,
  // os.environ['NAME']
  re`${ENVIRONMENT}\[${QUOTED_NAME}\]`,
  // ENV.fetch('NAME')
  re`${ENVIRONMENT}\.(?:get|fetch)\(${QUOTED_NAME}${REST_OF_CALL}`,
  // os.Getenv("NAME"), Deno.env.get('NAME'), std::env::var("NAME")
  re`\b(?:\w+[.:]+){0,3}(?:[Gg]et_?[Ee]nv|env\.get|env::var|GetEnvironmentVariable)\(${QUOTED_NAME}${REST_OF_CALL}`,
  // Perl's $ENV{NAME}
  re`\$ENV\{['"]?([A-Z]\w*)['"]?\}`,
];

const READS_ENVIRONMENT = [
  // process.env or os.environ.items(), with no name picked from it
  re`${ENVIRONMENT}(?!\??\.(?!items|values|copy|to_|inspect|each)|\[)`,
  // Perl's %ENV, and Ruby's `p ENV`
  re`%ENV\b|(?<=\b(?:pp?|puts) )ENV\b(?![.[])`,
  re`\bos\.Environ\(\)|\b(?:System\.)?getenv\(\)|Deno\.env\.toObject\(\)`,
  // These give all that they have loaded.
  re`\bdotenv_values\(${REST_OF_CALL}|${DOTENV_CONFIG}${REST_OF_CALL}${PICKS_NO_NAME}`,
];

/** `fs.readFileSync('.env')` or `open('.env')`. */
const READS_FILE = [
  re`(?:require\([^()]*\)\.)?\b(?:\w+\.){0,2}`,
  '(?:readFile(?:Sync)?|readTextFile(?:Sync)?|ReadFile|open|read|readlines|file_get_contents|Path)',
  re`\(['"](?<file>[^'"\n]+)['"]`,
  // Not open('.env', 'w')
  re`(?![^()]*['"][wax]b?['"])${REST_OF_CALL}`,
  // Not Path('.env').exists()
  re`(?!\.(?:exists|is_|stat|write|unlink|touch|name))`,
].join('');

/** `dotenv.config({ path: 'a.env' })` and `dotenv_values('a.env')` give that file, and not the whole environment. */
const LOADS_FILE = new RegExp(
  re`(?:${DOTENV_CONFIG}\{ *path: *|\bdotenv_values\()(['"][^'"\n]+['"])${REST_OF_CALL}${PICKS_NO_NAME}`,
  'g',
);

/** With a variable for the path, it may be any file, so what it gives is only in doubt. */
const LOADS_UNKNOWN_FILE = new RegExp(re`(?:${DOTENV_CONFIG}\{ *path\b|\bdotenv_values\(\w)[^()'"]*\)`, 'g');

const COMMENTS = ['(?<!:)//.*', re`/\*[^]*?\*/`, re`(?<!\S)#[ !].*`];
const STRINGS = [
  `"""[^]*?"""|'''[^]*?'''`,
  re`"(?:\\.|[^"\\\n])*"`,
  re`'(?:\\.|[^'\\\n])*'`,
  re`\x60(?:\\.|[^\x60\\])*\x60`,
];
const TOKEN = new RegExp(
  [
    ...READS_VARIABLE,
    ...READS_ENVIRONMENT,
    READS_FILE,
    `(?<comment>${COMMENTS.join('|')})`,
    re`(?<string>(?:\bf)?(?:${STRINGS.join('|')}))`,
  ].join('|'),
  'gm',
);

/** The code that stands inside a string: Python's `f"{x}"`, or `${x}`, `#{x}` and `$ENV{X}` outside single quotes. */
function codeInString(string: string): string[] {
  if (string.startsWith("'")) return [];
  const holes = string.startsWith('f') ? /\{([^{}]*)\}/g : /[$#]\{([^{}]*)\}|\$ENV\{\w+\}/g;
  return Array.from(string.matchAll(holes), ([hole, code]) => code ?? hole);
}

function markTokens(code: string): string {
  return code.replace(TOKEN, (_, ...groups) => {
    const { comment, string, file } = groups.at(-1);
    if (comment) return '';
    if (string) return ['""', ...codeInString(string).map((inner) => `(${markTokens(inner)})`)].join('+');
    if (file) return `§@${file}§`;
    const name = groups.slice(0, READS_VARIABLE.length).find(Boolean);
    return name ? `§${name}§` : ENVIRONMENT_MARK;
  });
}

/** The code with a mark for each access, and without its comments and the text of its strings. */
export const markAccesses = (source: string): string =>
  markTokens(
    source.replaceAll('§', '').replace(LOADS_FILE, 'readFile($1)').replace(LOADS_UNKNOWN_FILE, 'load(process.env)'),
  );

export function readMarks(marks: readonly string[]): Accesses {
  const names = marks.map((mark) => mark.slice(1, -1));
  return {
    variables: names.filter((name) => !name.startsWith('@')),
    files: names.filter((name) => name.startsWith('@')).map((name) => name.slice(1)),
  };
}
