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
const TEST_TASK = /^t$|(^|[:_-])(tests?|spec|e2e)($|[:_-])/;
const TEST_SCRIPT = /(^|[/._-])(tests?|spec|e2e)([/._-].*)?\.([cm]?[jt]s|py|rb|php|sh)$/;
const TEST_FILES = ['.env.test', '.env.testing', 'test.env', '.env.test.local'];

/** Test settings that give a variable a value only where it has none. */
const TEST_SETTINGS = [
  ...['phpunit.xml', 'phpunit.xml.dist', 'pytest.ini', 'pyproject.toml', 'conftest.py', 'tests/conftest.py'],
  ...['jest.setup.js', 'jest.setup.ts', 'vitest.setup.ts', 'test/setup.js', 'test/setup.ts', 'tests/setup.ts'],
];
const SETS_A_DEFAULT = [
  /<(?:env|server) name="(\w+)"/g,
  /environ\.setdefault\(\s*["'](\w+)/g,
  /\bD:(\w+)=/g,
  /process\.env\.(\w+) *(?:\?\?|\|\|)=/g,
];

const MODE_VARIABLES = ['NODE_ENV', 'APP_ENV', 'RAILS_ENV', 'RACK_ENV', 'FLASK_ENV', 'MIX_ENV'];
const NAMES_A_MODE = new RegExp(`^(--mode|--env|${MODE_VARIABLES.join('|')})$`);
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
const PICKS_ITS_MODE = new Set(['next', 'vite', 'astro', 'nuxt']);
const ONLY_MENTIONS = /^(test|\[\[?|if|ls|stat|echo|printf)$/;

const toolsOf = ({ words }: Step): string[] =>
  words.map((word) => (word === '@next/env' ? word : programOf(word.replace(/\/config$/, ''))));

function modeOf({ words, isCode }: Step): string | undefined {
  const mode = isCode ? undefined : valueAfter(words, NAMES_A_MODE);
  return mode && /^[\w-]+$/.test(mode) ? mode : undefined;
}

function runsTests(step: Step): boolean {
  if (step.isCode || ONLY_MENTIONS.test(step.words[0] ?? '')) return false;
  const tools = toolsOf(step);
  const taskRunnerAt = tools.findIndex((tool) => TASK_RUNNERS.has(tool));
  return (
    tools.some((tool) => TEST_RUNNERS.has(tool)) ||
    step.words.some((word) => TEST_SCRIPT.test(word) && !word.startsWith('/')) ||
    (taskRunnerAt >= 0 && step.words.slice(taskRunnerAt + 1).some((word) => TEST_TASK.test(word)))
  );
}

function filesNamedBy({ folder, words, isCode }: Step): string[] {
  if (!isCode && ONLY_MENTIONS.test(words[0] ?? '')) return [];
  const followsFlag = (at: number): boolean => /env[-_]?file|DOTENV_CONFIG_PATH/i.test(words[at - 1] ?? '');
  return words
    .filter((word, at) => /env|vars/i.test(word) || followsFlag(at))
    .map((word) => resolvePath(folder, word.replace(/^\$\{?\w+\}?\//, '')))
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
  const tools = toolsOf(step).filter((tool) => !step.isCode || tool.includes('env'));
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

export function ownLoadingOf(folder: string, command: readonly string[], env: Machine['env']): OwnLoading {
  const steps = stepsOf(folder, command);
  const namedMode = steps.map(modeOf).find(Boolean) ?? env.NODE_ENV ?? env.APP_ENV ?? env.RAILS_ENV;
  const isTest = /^test/.test(namedMode ?? '') || steps.some(runsTests);
  const mode = isTest ? 'test' : namedMode;
  const loads = steps.flatMap((step) => loadsOf(step, modeOf(step) ?? mode));
  const folders = unique(steps.map((step) => step.folder));
  const inEachFolder = (names: string[]): string[] =>
    folders.flatMap((one) => names.map((name) => childOf(one, name))).filter(hasEnvFile);
  if (!isTest) {
    // A program that is given a mode is likely to load that mode's file, by whatever means.
    const ofMode = mode && mode !== 'development' ? inEachFolder([`.env.${mode}`]) : [];
    const picksItsMode = steps.some((step) => !step.isCode && toolsOf(step).some((tool) => PICKS_ITS_MODE.has(tool)));
    return {
      loads: [...loads, ...ofMode.map((path) => [path])],
      ownNames: picksItsMode ? ['NODE_ENV'] : [],
      testFiles: [],
    };
  }
  const convention = conventionOf(folder);
  const settings = inEachFolder(TEST_SETTINGS)
    .map((path) => readText(path))
    .join('\n');
  const withDefaults = SETS_A_DEFAULT.flatMap((pattern) =>
    Array.from(settings.matchAll(pattern), ([, name = '']) => name),
  );
  return {
    loads,
    ownNames: unique([...MODE_VARIABLES, ...withDefaults]),
    testFiles: inEachFolder(TEST_FILES),
    testModeFiles: convention && filesOfMode(convention, 'test'),
  };
}
