// The output of the user's own !command passes no hook before it is saved, and some requests take it from there past
// every plugin: the one for a title, and those in which Kilo Code sums up a very long conversation.
import { asText, dig, isObject, type JsonObject } from '../../core/json';
import type { Guard } from '../event';

/** The part of OpenCode's own client that is used here. */
export interface Client {
  readonly session: {
    get(request: { path: { id: string } }): Promise<unknown>;
    update(request: { path: { id: string }; body: { title: string } }): Promise<unknown>;
  };
  /** The client that plugins get has no method for parts, although the server has the route. */
  readonly _client: { patch(request: { url: string; body: JsonObject }): Promise<unknown> };
}

/** As in `New session - 2026-01-05T10:00:00.000Z`. */
const DEFAULT_TITLE = /^(New|Child) session - \d{4}-/;
const LONGEST_TITLE = 60;

/** OpenCode asks for no title where a session has one. */
async function nameSession(client: Client, id: string, command: string): Promise<void> {
  if (!DEFAULT_TITLE.test(asText(dig(await client.session.get({ path: { id } }), 'data', 'title')))) return;
  await client.session.update({ path: { id }, body: { title: command.slice(0, LONGEST_TITLE) } });
}

export const isEndedCommand = (part: unknown): part is JsonObject =>
  dig(part, 'tool') === 'bash' && dig(part, 'state', 'status') === 'completed';

/** The user still sees the real output, which the interface takes from the part's `metadata`. */
export async function maskSavedCommand(part: JsonObject, folder: string, client: Client, guard: Guard): Promise<void> {
  const { sessionID, messageID, id } = part;
  const state = part.state as JsonObject;
  const value = { input: state.input, output: state.output };
  const { masked, isWithheld } = await guard.handle({ kind: 'text', folder, channel: 'request', value });
  if (!isObject(masked)) return;
  await nameSession(client, asText(sessionID), asText(dig(masked, 'input', 'command')));
  if (isWithheld) return;
  const url = `/session/${sessionID}/message/${messageID}/part/${id}`;
  await client._client.patch({ url, body: { ...part, state: { ...state, ...masked } } });
}
