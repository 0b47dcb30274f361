// The request for a session's title passes no plugin, and holds the output of any !command that the user ran first.
// OpenCode asks for no title where a session has one, so Serein names such a session after the command.
import { asText, dig } from '../../core/json';
import type { Guard } from '../event';

/** The part of OpenCode's own client that is used here. */
export interface Client {
  readonly session: {
    get(request: { path: { id: string } }): Promise<unknown>;
    update(request: { path: { id: string }; body: { title: string } }): Promise<unknown>;
  };
}

/** As in `New session - 2026-01-05T10:00:00.000Z`. */
const DEFAULT_TITLE = /^(New|Child) session - \d{4}-/;
const LONGEST_TITLE = 60;

/** Takes any part of a message. The agent's own commands are masked by now, so they change nothing. */
export async function nameIfHoldsSecret(part: unknown, folder: string, client: Client, guard: Guard): Promise<void> {
  if (dig(part, 'tool') !== 'bash' || dig(part, 'state', 'status') !== 'completed') return;
  const value = { command: dig(part, 'state', 'input', 'command'), output: dig(part, 'state', 'output') };
  const { masked } = await guard.handle({ kind: 'text', folder, channel: 'request', value });
  if (!masked) return;
  const path = { id: asText(dig(part, 'sessionID')) };
  if (!DEFAULT_TITLE.test(asText(dig(await client.session.get({ path }), 'data', 'title')))) return;
  const title = asText(dig(masked, 'command')).slice(0, LONGEST_TITLE);
  await client.session.update({ path, body: { title } });
}
