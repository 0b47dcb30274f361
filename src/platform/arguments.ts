// How the PowerShell launcher hands its arguments to the CLI.
import { isTextList, parseOrUndefined } from '../core/json';

/** The PowerShell launcher puts the arguments here, as a JSON list, since cmd.exe would cut them at `&` or `|`. */
export const ARGUMENTS_VARIABLE = 'SEREIN_ARGUMENTS';

/** Puts them into `process.argv`, and keeps them from the programs that Serein starts. */
export function takeLauncherArguments(): void {
  const words = parseOrUndefined(process.env[ARGUMENTS_VARIABLE]);
  delete process.env[ARGUMENTS_VARIABLE];
  if (isTextList(words) && process.argv.length === 2) process.argv.push(...words);
}
