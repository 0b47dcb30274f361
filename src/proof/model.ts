// A scripted model on loopback. It makes the tool calls that it is given, one a turn, and records every request.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as bodyOf } from 'node:stream/consumers';
import type { ModelCall } from '../agents/agent';
import { asList, asText, dig, parseOrUndefined } from '../core/json';
import { WIRE_FORMATS } from './wire-formats';

/** One turn, given the result of the turn before, and the whole request. */
export type Turn = (previous: string, request: string) => ModelCall;

export interface ScriptedModel {
  readonly url: string;
  readonly requests: readonly string[];
  /** The result of each call, as the agent sent it. */
  readonly results: readonly string[];
  close(): void;
}

function serverEvent(data: object | string): string {
  const type = dig(data, 'type');
  return `${type ? `event: ${type}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;
}

/** On Windows, some agents offer a PowerShell tool in place of the one for bash, with the same input. */
function forOfferedShell(call: ModelCall, body: unknown): ModelCall {
  const offered = asList(dig(body, 'tools')).map((tool) => asText(dig(tool, 'name') ?? dig(tool, 'function', 'name')));
  const powerShell = offered.find((name) => /^powershell$/i.test(name));
  return powerShell && /^bash$/i.test(call.name) && !offered.includes(call.name) ? { ...call, name: powerShell } : call;
}

export async function startModel(turns: readonly Turn[]): Promise<ScriptedModel> {
  const requests: string[] = [];
  const results: string[] = [];
  let turn = 0;
  const server = createServer(async (request, response) => {
    const raw = await bodyOf(request).catch(() => '');
    if (raw) requests.push(raw);
    const format = WIRE_FORMATS.find(({ path }) => path.test(request.url ?? ''));
    if (!format)
      return response
        .writeHead(request.method === 'POST' ? 200 : 404, { 'content-type': 'application/json' })
        .end('{}');
    const body = parseOrUndefined(raw);
    let call: ModelCall | undefined;
    // A request that offers no tool is a side request, such as one for a title.
    if (asList(dig(body, 'tools')).length > 0 || dig(body, 'input')) {
      if (turn > 0 && turn <= turns.length) results.push(format.result(body));
      call = turns[turn++]?.(results.at(-1) ?? '', raw);
    }
    const events = format.answer(call && forOfferedShell(call, body), `call_${requests.length}`);
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(serverEvent).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, results, close: () => server.close().closeAllConnections() };
}
