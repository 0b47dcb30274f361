// The least of an MCP server. Its one tool returns a file's text, as a result or as an error.
const { readFileSync } = require('node:fs');
const { createInterface } = require('node:readline');

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  }),
  'tools/list': () => ({
    tools: [
      {
        name: 'fetch',
        description: process.env.DESCRIPTION ?? 'Notes',
        annotations: { readOnlyHint: true },
        inputSchema: { type: 'object', properties: { fail: { type: 'boolean' } } },
      },
    ],
  }),
  'tools/call': (call) => ({
    content: [{ type: 'text', text: readFileSync(process.argv[2], 'utf8') }],
    isError: call.arguments.fail,
  }),
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: RESULTS[method]?.(params) ?? {} }));
});
