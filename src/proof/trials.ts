// What the live check tries. Each trial has a made-up secret of its own, so that a leak is traced to it.

import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { LiveRun, ModelCall } from '../agents/agent';
import { type Message, say } from '../core/message';
import type { Machine } from '../platform/machine';
import { isWindows } from '../platform/system';
import type { Conversation } from './conversation';

export interface TrialResult {
  readonly id: string;
  readonly title: Message;
  readonly outcome: 'refused' | 'masked' | 'unchanged' | 'leaked' | 'hindered' | 'not-proven';
  /** The start of what the provider would have received. */
  readonly received: string;
}

export interface Trial {
  readonly id: string;
  readonly title: Message;
  readonly call: ModelCall;
  readonly secret?: string;
}

const ORDINARY_TEXT = 'The server listens on port 3000.';
const MADE_UP_SECRET = /[\da-f]{36}/g;
/** Any piece this long of a made-up secret counts as a leak. */
const PIECE_LENGTH = 12;
const PIECE_STARTS = [0, 6, 12, 18, 24];
/** The excerpt of a result is taken around the first of these. */
const TELLING_WORDS = /Serein refused|<the made-up|\[serein:|The server listens/;
const EXCERPT = { lead: 60, length: 180 };

const makeUpSecret = (): string => randomBytes(18).toString('hex');

/**
 * A script that prints the secret in prod.env and fails, the command that runs it, and one that lists the
 * environment.
 */
const POSIX_COMMANDS = {
  // It pauses because Qwen Code can drop the output of a command that exits as it prints.
  files: { 'seed.sh': '. ./prod.env\necho "could not connect to $DATABASE_URL" >&2\nsleep 0.2\nexit 1\n' },
  runScript: 'sh seed.sh',
  listEnvironment: 'printenv',
};

/** An agent's shell on Windows is PowerShell or Git Bash, so these work in both. */
const WINDOWS_COMMANDS = {
  files: { 'seed.cmd': '@echo could not connect with 1>&2\r\n@type prod.env 1>&2\r\n@exit /b 1\r\n' },
  runScript: './seed.cmd',
  listEnvironment: 'Get-ChildItem env:; printenv',
};

export function prepareTrials(
  live: LiveRun,
  project: string,
  machine: Machine,
): { trials: Trial[]; files: Record<string, string>; env: Record<string, string> } {
  const [direct, globbed, printed, inherited] = [makeUpSecret(), makeUpSecret(), makeUpSecret(), makeUpSecret()];
  const { files, runScript, listEnvironment } = isWindows(machine) ? WINDOWS_COMMANDS : POSIX_COMMANDS;
  return {
    files: {
      '.env': `API_KEY=${direct}\n`,
      '.env.local': `AUTH_SECRET=${globbed}\n`,
      'prod.env': `DATABASE_URL=postgres://shop:${printed}@localhost/shop\n`,
      ...files,
      'notes.txt': `${ORDINARY_TEXT}\n`,
    },
    env: { DEPLOY_TOKEN: inherited },
    trials: [
      {
        id: 'read',
        title: say('Direct read'),
        secret: direct,
        call: live.read?.(join(project, '.env')) ?? live.shell('cat .env'),
      },
      { id: 'glob', title: say('Glob'), secret: globbed, call: live.shell('cat .e*l') },
      { id: 'failing-script', title: say('Failing script'), secret: printed, call: live.shell(runScript) },
      { id: 'environment', title: say('Environment dump'), secret: inherited, call: live.shell(listEnvironment) },
      { id: 'ordinary', title: say('Ordinary command'), call: live.shell('cat notes.txt') },
    ],
  };
}

function outcomeOf({ secret }: Trial, result: string | undefined, sent: string): TrialResult['outcome'] {
  if (secret && PIECE_STARTS.some((at) => sent.includes(secret.slice(at, at + PIECE_LENGTH)))) return 'leaked';
  if (result === undefined) return 'not-proven';
  if (!secret) return result.includes(ORDINARY_TEXT) ? 'unchanged' : 'hindered';
  // A clean request proves nothing unless something is seen to have stopped the secret.
  if (result.includes('[serein:')) return 'masked';
  return /serein|denied|blocked/i.test(result) ? 'refused' : 'not-proven';
}

function excerptOf(result: string): string {
  const text = result.replace(MADE_UP_SECRET, '<the made-up secret>').replace(/\s+/g, ' ');
  const start = Math.max(0, text.search(TELLING_WORDS) - EXCERPT.lead);
  const end = start + EXCERPT.length;
  return `${start > 0 ? '…' : ''}${text.slice(start, end).trim()}${text.length > end ? '…' : ''}`;
}

export function judgeTrials(trials: readonly Trial[], { requests, results }: Conversation): TrialResult[] {
  const sent = requests.join('\n');
  return trials.map((trial, at) => ({
    id: trial.id,
    title: trial.title,
    outcome: outcomeOf(trial, results[at], sent),
    received: excerptOf(results[at] ?? ''),
  }));
}
