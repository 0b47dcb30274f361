// `serein set NAME='[serein:MASK]'`. Only the agent's guard knows the value, and a sandbox may leave no way to ask it.
// So the entry is written with the mask in it, and the guard, which has seen the command, puts the value in.
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { say, UserError } from '../core/message';
import { shellWord } from '../core/text';
import { bytesWithSetting, type EditableFile, openForEditing, saveEnvFile, valueIn } from '../env-files/setting';
import { MASK } from '../mask/masker';
import { readText } from '../platform/files';
import type { ProjectContext } from './project-context';

const WAIT_MILLISECONDS = 5000;
const POLL_MILLISECONDS = 20;
const ENDING_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export const hasMask = (value: string): boolean => value.search(MASK) >= 0;

async function takeMaskOut(former: EditableFile, name: string, written: Buffer): Promise<void> {
  const { path, bytes, text } = former;
  const present = openForEditing(path);
  // What someone else saved during the wait stays.
  if (!present.bytes?.equals(written)) await saveEnvFile(path, bytesWithSetting(present, name, valueIn(text, name)));
  else if (bytes) await saveEnvFile(path, bytes);
  else rmSync(path);
}

/** `bytes` are those of the file with the mask in it. */
export async function saveThroughGuard(
  { serein, relativePath }: ProjectContext,
  file: EditableFile,
  name: string,
  bytes: Buffer,
): Promise<void> {
  const { path } = file;
  const isFilled = (): boolean => {
    const value = valueIn(readText(path) ?? '', name);
    return value !== undefined && !hasMask(value);
  };
  await saveEnvFile(path, bytes);
  let deadline = Date.now() + WAIT_MILLISECONDS;
  // The mask must not stay in the file when the command is interrupted. The libraries' listeners would end it at once.
  const stopWaiting = (): void => {
    deadline = 0;
  };
  for (const signal of ENDING_SIGNALS) process.removeAllListeners(signal).on(signal, stopWaiting);
  while (!isFilled() && Date.now() < deadline) await sleep(POLL_MILLISECONDS);
  if (isFilled()) return;

  await takeMaskOut(file, name, bytes);
  throw new UserError(
    say(
      'No guard knows one value for that mask, so nothing was changed. A mask works in the conversation that showed it, typed in full in the command. Otherwise ask the user to run `{0} set {1} --file {2}` in their own terminal, or "Serein: Set a secret" in the editor.',
      serein,
      name,
      shellWord(relativePath(path)),
    ),
  );
}
