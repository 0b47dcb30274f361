// Lists the simple commands of a line, each with the streams of it that the agent gets to see.
import { type Node, textOf } from '../parse/syntax';

export interface ShownCommand {
  /** Where it starts in the source, or -1 for a cmdlet, which is no program. */
  readonly start: number;
  /** A word that is not plain text is empty. */
  readonly words: string[];
  /** Whether the stream reaches the agent as it is. Masks must not get into a file or another program's input. */
  readonly stdout: boolean;
  readonly stderr: boolean;
}

/** Leaves out the commands that use a further descriptor, since the filter would not pass it on. */
export function shownCommands(node: Node, stdout = true, stderr = true): ShownCommand[] {
  switch (node.kind) {
    case 'simple': {
      const hasProcessSubstitution = node.words.flat().some((piece) => piece.kind === 'command' && piece.asFile);
      const words = node.words.map((word) => textOf(word) ?? '');
      return hasProcessSubstitution ? [] : [{ start: node.start, words, stdout, stderr }];
    }
    case 'pipeline':
      return node.stages.flatMap((stage, at) => shownCommands(stage, stdout && at === node.stages.length - 1, stderr));
    case 'sequence':
    case 'conditional':
      return node.steps.flatMap((step) => shownCommands(step, stdout, stderr));
    case 'loop':
      return shownCommands(node.body, stdout, stderr);
    case 'function':
      return [];
    case 'redirected': {
      const shownByDescriptor = [false, stdout, stderr];
      for (const { kind, descriptor, target } of node.redirects) {
        if (descriptor > 2) return [];
        shownByDescriptor[descriptor] = kind === 'join' && shownByDescriptor[Number(textOf(target))] === true;
      }
      return shownCommands(node.body, shownByDescriptor[1], shownByDescriptor[2]);
    }
  }
}
