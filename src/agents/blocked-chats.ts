// Some agents keep a text that was held back, and send it with the next message. Such a chat must stay blocked.
import { pathKey } from '../platform/paths';
import { lastSeen, markSeen } from '../state/activity';
import type { Guard } from './event';

const STILL_BLOCKED =
  'Serein blocked this chat, because an earlier message in it holds a secret, which would be sent now. Start a new chat.';

/** The mark on disk outlives the guard, as the chat does. This stands in where the home cannot be written. */
const blockedHere = new Set<string>();

const markOf = (chat: string): string => `blocked-chat-${pathKey(chat)}`;

export function blockChat({ machine }: Guard, chat: string): void {
  if (!chat) return;
  blockedHere.add(chat);
  markSeen(machine, markOf(chat));
}

export function refusalOfChat(guard: Guard, chat: string): string | undefined {
  const isBlocked = chat && (blockedHere.has(chat) || lastSeen(guard.machine, markOf(chat)));
  return isBlocked && guard.isOn('masking') ? STILL_BLOCKED : undefined;
}

/** Why a prompt is held back, in an agent that keeps blocked prompts. `refusal` is the guard's, about this prompt. */
export function refusalOfKeptPrompt(guard: Guard, chat: string, refusal: string | undefined): string | undefined {
  if (!refusal) return refusalOfChat(guard, chat);
  blockChat(guard, chat);
  return `${refusal} Start a new chat for that: this one keeps the blocked text, and would send it with the next message.`;
}
