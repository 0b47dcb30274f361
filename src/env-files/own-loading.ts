// Which env files a command loads by itself. Loaders leave a variable alone once it is set, so a value that
// `serein run` sets would beat the command's own, and could point a test at the development database.
import { unique } from '../core/text';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, childOf, resolvePath } from '../platform/paths';
import { isTemplateName } from '../sources/file-names';
import { isDotenvFile } from './format';
import { type Convention, conventionOf, filesOfMode, hasEnvFile } from './project';
import { programOf, type Step, stepsOf, valueAfter } from './steps';

const TEST_RUNNERS = new Set([
  ...['jest', 'vitest', 'mocha', 'ava', 'tap', 'jasmine', 'karma', 'cypress', 'playwright', 'cucumber', '--test'],
  ...['pytest', 'py.test', 'unittest', 'tox', 'nox', 'behave', 'rspec', 'phpunit', 'pest', 'gotestsum', 'nextest'],
]);
/** These run tests when a later word is `test`, or such as `test:e2e`. */
const TASK_RUNNERS = new Set([
  ...['npm', 'pnpm', 'yarn', 'bun', 'deno', 'turbo', 'nx', 'ng', 'react-scripts', 'make', 'just', 'task', 'ace'],
  ...['go', 'cargo', 'dotnet', 'mix', 'mvn', 'mvnw', 'gradle', 'gradlew', 'sbt', 'swift', 'flutter', 'dart'],
  ...['rails', 'rake', 'artisan', 'composer', 'manage.py', 'django-admin', 'hatch', 'poe', 'pdm'],
]);
/** `t`, `test`, `test:e2e` or `unit-tests`. */
const TEST_TASK = /^t$|(^|[:_-])(tests?|spec|e2e)($|[:_-])/;
/** `test/a.js`, `a.spec.ts` or `run_tests.py`. */
const TEST_SCRIPT = /(^|[/._-])(tests?|spec|e2e)([/._-].*)?\.([cm]?[jt]s|py|rb|php|sh)$/;
const TEST_FILES = ['.env.test', '.env.testing', 'test.env', '.env.test.local'];

/** Test settings that give a variable a value only where it has none. */
const TEST_SETTINGS = [
  ...['phpunit.xml', 'phpunit.xml.dist', 'pytest.ini', 'pyproject.toml', 'conftest.py', 'tests/conftest.py'],
  ...['jest.setup.js', 'jest.setup.ts', 'vitest.setup.ts', 'test/setup.js', 'test/setup.ts', 'tests/setup.ts'],
];
const SETS_A_DEFAULT = [
  /<(?:env|server) name="(\w+)"/g, // PHPUnit: <env name="DB" value="testing"/>
  /environ\.setdefault\(\s*["'](\w+)/g, // os.environ.setdefault("DB", …)
  /\bD:(\w+)=/g, // pytest-env: D:DB=testing
  /process\.env\.(\w+) *(?:\?\?|\|\|)=/g, // process.env.DB ??= …
];

const MODE_VARIABLES = ['NODE_ENV', 'APP_ENV', 'RAILS_ENV', 'RACK_ENV', 'FLASK_ENV', 'MIX_ENV'];
const MODE_FLAGS = ['--mode', '--env', ...MODE_VARIABLES];
const LOADS_BY_MODE = new Map<string, Convention>([
  ...['next', '@next/env', 'react-scripts', 'expo', 'bun', 'rails'].map((name) => [name, 'next'] as const),
  ...['vite', 'vitest', 'astro', 'react-router', 'vue-cli-service'].map((name) => [name, 'vite'] as const),
  ['dotenv-flow', 'dotenv-flow'],
]);
/** With no file named, these load `.env` and nothing else. */
const LOADS_PLAIN_FILE = new Set([
  ...['dotenv', 'dotenvx', 'env-cmd', 'load_dotenv', 'Dotenv', 'godotenv'],
  ...['prisma', 'drizzle-kit', 'nuxt', 'compose', 'docker-compose', 'artisan', 'flask', 'pipenv', 'foreman', 'honcho'],
]);
/** These set NODE_ENV by what they are asked to do. */
const PICKS_ITS_MODE = new Set(['next', 'vite', 'astro', 'nuxt']);
/** A command that starts so can name a file or a test, and loads or runs neither. */
const ONLY_MENTIONS = new Set(['test', '[', '[[', 'if', 'ls', 'stat']);
/** The word after it is an env file, whatever its name. */
const ENV_FILE_FLAG = /env[-_]?file|DOTENV_CONFIG_PATH/i;
/** As in `$ROOT/.env`, where the variable is taken for the step's folder. */
const LEADING_VARIABLE = /^\$\{?\w+\}?\//;

/** Each word as the name of a program or a loader: `dotenv/config` gives `dotenv`. */
const toolsOf = ({ words }: Step): string[] =>
  words.map((word) => (word === '@next/env' ? word : programOf(word.replace(/\/config$/, ''))));

function modeOf({ words, isCode }: Step): string | undefined {
  const mode = isCode ? undefined : valueAfter(words, MODE_FLAGS);
  return mode && /^[\w-]+$/.test(mode) ? mode : undefined;
}

function runsTests(step: Step): boolean {
  if (step.isCode || ONLY_MENTIONS.has(step.words[0] ?? '')) return false;
  const tools = toolsOf(step);
  const taskRunnerAt = tools.findIndex((tool) => TASK_RUNNERS.has(tool));
  return (
    tools.some((tool) => TEST_RUNNERS.has(tool)) ||
    step.words.some((word) => TEST_SCRIPT.test(word) && !word.startsWith('/')) ||
    (taskRunnerAt >= 0 && step.words.slice(taskRunnerAt + 1).some((word) => TEST_TASK.test(word)))
  );
}

function filesNamedBy({ folder, words, isCode }: Step): string[] {
  if (!isCode && ONLY_MENTIONS.has(words[0] ?? '')) return [];
  const followsFlag = (at: number): boolean => ENV_FILE_FLAG.test(words[at - 1] ?? '');
  return words
    .filter((word, at) => /env|vars/i.test(word) || followsFlag(at))
    .map((word) => resolvePath(folder, word.replace(LEADING_VARIABLE, '')))
    .filter((path) => hasEnvFile(path) && !isTemplateName(baseName(path)) && isDotenvFile(path, readText(path) ?? ''));
}

function defaultModeOf({ words }: Step): string {
  const servesABuild = words.includes('next') && words.includes('start');
  return servesABuild || words.includes('build') || words.includes('preview') ? 'production' : 'development';
}

/** One list of paths for each loader in the step. */
function loadsOf(step: Step, mode: string | undefined): string[][] {
  const inFolder = (names: string[]): string[] => names.map((name) => childOf(step.folder, name)).filter(hasEnvFile);
  const named = filesNamedBy(step).map((path) => [path]);
  // In code, 'next' or 'compose' is just a word.
  const typed = toolsOf(step).filter((tool) => !step.isCode || tool.includes('env'));
  const tools = unique([...typed, ...step.packageLoaders]);
  const conventions = tools.flatMap((tool) => LOADS_BY_MODE.get(tool) ?? []);
  if (conventions.length > 0)
    return [...named, ...conventions.map((one) => inFolder(filesOfMode(one, mode ?? defaultModeOf(step))))];
  const loadsPlainFile = tools.some((tool) => LOADS_PLAIN_FILE.has(tool));
  return named.length === 0 && loadsPlainFile ? [inFolder(['.env'])] : named;
}

export interface OwnLoading {
  /** For each loader that was found, the files that it reads. The later one wins. */
  readonly loads: readonly (readonly string[])[];
  /** The variables that it sets by other means, unless they are set already. Jest does so with NODE_ENV. */
  readonly ownNames: readonly string[];
  /** For a command that runs tests, the env files that are meant for them. */
  readonly testFiles: readonly string[];
  /** For such a command in a project with a convention, the names of the files that it prescribes. */
  readonly testModeFiles?: readonly string[];
}

/** The files of these names that exist in a folder where a step runs. */
function filesBeside(steps: readonly Step[], names: readonly string[]): string[] {
  const folders = unique(steps.map(({ folder }) => folder));
  return folders.flatMap((folder) => names.map((name) => childOf(folder, name))).filter(hasEnvFile);
}

function namesWithTestDefaults(steps: readonly Step[]): string[] {
  const settings = filesBeside(steps, TEST_SETTINGS).map(readText).join('\n');
  return SETS_A_DEFAULT.flatMap((pattern) => Array.from(settings.matchAll(pattern), ([, name = '']) => name));
}

/** `envFolder` is `folder`, or one above it. Tools such as npm and pytest look there too. */
export function ownLoadingOf(
  folder: string,
  envFolder: string,
  command: readonly string[],
  env: Machine['env'],
): OwnLoading {
  const steps = unique([folder, envFolder]).flatMap((start) => stepsOf(start, command));
  const namedMode = steps.map(modeOf).find(Boolean) ?? env.NODE_ENV ?? env.APP_ENV ?? env.RAILS_ENV;
  const isTest = namedMode?.startsWith('test') || steps.some(runsTests);
  const mode = isTest ? 'test' : namedMode;
  const loads = steps.flatMap((step) => loadsOf(step, modeOf(step) ?? mode));
  if (isTest) {
    const convention = conventionOf(envFolder);
    return {
      loads,
      ownNames: unique([...MODE_VARIABLES, ...namesWithTestDefaults(steps)]),
      testFiles: filesBeside(steps, TEST_FILES),
      testModeFiles: convention && filesOfMode(convention, 'test'),
    };
  }
  // A program that is given a mode is likely to load that mode's file, by whatever means.
  const ofMode = mode && mode !== 'development' ? filesBeside(steps, [`.env.${mode}`]) : [];
  const picksItsMode = steps.some((step) => !step.isCode && toolsOf(step).some((tool) => PICKS_ITS_MODE.has(tool)));
  return {
    loads: [...loads, ...ofMode.map((path) => [path])],
    ownNames: picksItsMode ? ['NODE_ENV'] : [],
    testFiles: [],
  };
}
