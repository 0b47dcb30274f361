// Tells which agents are on this machine, and where their programs are.
import { join } from 'node:path';
import { entriesOf, statOf } from '../platform/files';
import { findProgram } from '../platform/find-program';
import type { Machine } from '../platform/machine';
import { executableName } from '../platform/system';
import type { Agent } from './agent';

const EDITOR_FOLDERS = ['.vscode', '.vscode-insiders', '.vscode-oss', '.cursor', '.windsurf', '.kiro'].flatMap(
  (name) => [name, `${name}-server`],
);

/** Where any editor of the VS Code family has the extension, newest version first. */
function extensionFolders({ home }: Machine, id: string): string[] {
  const folders = [...EDITOR_FOLDERS, '.local/share/code-server'].map((name) => join(home, name, 'extensions'));
  const installed = folders.flatMap((folder) =>
    entriesOf(folder)
      .filter(({ name }) => name.toLowerCase().startsWith(`${id}-`) && /\d/.test(name.charAt(id.length + 1)))
      .map(({ name }) => join(folder, name)),
  );
  return installed.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
}

/** An agent's editor extension brings its own copy of the program, in a folder under `parent`. */
export function bundledProgram(machine: Machine, extension: string, parent: string, name: string): string | undefined {
  const file = executableName(machine, name);
  const parents = extensionFolders(machine, extension).map((folder) => join(folder, parent));
  return parents
    .flatMap((folder) => entriesOf(folder).map((entry) => join(folder, entry.name, file)))
    .find((path) => statOf(path));
}

const hasExtension = (machine: Machine, id: string | undefined): boolean =>
  id !== undefined && (machine.editor?.extensions.includes(id) || extensionFolders(machine, id).length > 0);

export function isFound(agent: Pick<Agent, 'signs'> & Partial<Pick<Agent, 'folder'>>, machine: Machine): boolean {
  const { program, extension, editor, paths } = agent.signs;
  return Boolean(
    (paths?.(machine) ?? [agent.folder?.(machine)]).some((path) => path && statOf(path)) ||
      (program && findProgram(machine, program)) ||
      hasExtension(machine, extension) ||
      (editor && machine.editor?.appName.includes(editor)),
  );
}

/** The agent with no more claims than hold on this machine: with its editor extension there, those of the extension. */
export function asUsedOn(agent: Agent, machine: Machine): Agent {
  const { inEditor, signs, lacks } = agent;
  if (!inEditor || !hasExtension(machine, signs.extension)) return agent;
  return { ...agent, channels: inEditor.channels, lacks: { ...lacks, ...inEditor.lacks } };
}

export const programOf = (agent: Agent, machine: Machine): string | undefined =>
  agent.locate?.(machine) ?? (agent.signs.program && findProgram(machine, agent.signs.program));

/** Agents that Serein has no adapter for. The shield names those that it finds, so as not to mislead. */
export const UNCOVERED_AGENTS: readonly Pick<Agent, 'name' | 'signs'>[] = [
  { name: 'Aider', signs: { program: 'aider' } },
  { name: 'Amp', signs: { extension: 'sourcegraph.amp' } },
  { name: 'Antigravity', signs: { program: 'agy', editor: 'Antigravity' } },
  { name: 'Augment', signs: { program: 'auggie', extension: 'augment.vscode-augment' } },
  { name: 'Continue', signs: { extension: 'continue.continue' } },
  { name: 'Droid', signs: { program: 'droid', extension: 'factory.factory-vscode-extension' } },
  { name: 'Gemini Code Assist', signs: { extension: 'google.geminicodeassist' } },
  { name: 'Kiro', signs: { program: 'kiro-cli', editor: 'Kiro' } },
  { name: 'Roo Code', signs: { extension: 'rooveterinaryinc.roo-cline' } },
  // Their agent runs Claude Code's hook, but Serein installs nothing for them and cannot check it.
  { name: 'Windsurf', signs: { editor: 'Windsurf' } },
  { name: 'Devin', signs: { program: 'devin', editor: 'Devin' } },
];
