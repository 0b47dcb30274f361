// Programs that send data away. A secret variable in a header or a login is being used, which is what it is for.
import { doubtful, joined, NOTHING, OPAQUE, type Value } from '../../value';
import { judgeWrite } from '../../writing';
import { fileContent } from '../expand';
import { type Invocation, named, Options, type Program } from './invocation';

const BODY = '-d -F --data --data-raw --data-binary --data-urlencode --json --form --post-data --body-data';
const UPLOAD = '-T --upload-file --post-file --body-file';
const CREDENTIAL_FIELD = /(secret|password|token|key)"? *[=:] *"?\0/i;

function send({ shell }: Invocation, { secret }: Value): Value {
  if (secret) shell.judge.refuse('send-secret', secret);
  return OPAQUE;
}

const http: Program = (call) => {
  const options = new Options(call.args, `${BODY} ${UPLOAD} -H -u -X -o -O --header --user --output`);
  const content = (text: string): Value => (text === '-' ? call.input : fileContent(call.shell, { text }));
  const bodies = options.values(BODY).map((body) => {
    const file = /(?:^|=)[@<]([^;]+)/.exec(body.text)?.[1];
    const sent = file ? content(file) : body;
    // A field's name in front of a secret file, or of the environment, does not make that a login.
    const isWholesale = file && (sent.secret?.environment || sent.secret?.files.length);
    return !isWholesale && CREDENTIAL_FIELD.test(sent.text) ? NOTHING : sent;
  });
  const wholesale = call.args.filter(({ secret }) => secret?.environment);
  send(call, joined([NOTHING, ...bodies, ...wholesale, ...options.values(UPLOAD).map(({ text }) => content(text))]));
  const target = options.value(call.name === 'curl' ? '-o --output' : '-O');
  if (target && target !== '-') judgeWrite(call.shell.judge, call.shell.path(target), OPAQUE);
  const local = options.operands
    .filter(({ text }) => text.startsWith('file://'))
    .map(({ text }) => content(text.slice(7)));
  // A verbose run prints the request's headers.
  return joined([
    OPAQUE,
    ...local,
    options.has('-v --verbose --trace --trace-ascii') ? doubtful(joined(call.args)) : NOTHING,
  ]);
};

export const network: Record<string, Program> = {
  ...named('curl wget', http),
  ...named('nc ncat netcat socat ssh telnet mail sendmail http https', (call) => send(call, call.input)),
  gh: (call) => {
    const [topic, verb, ...rest] = call.args;
    if (topic?.text === 'secret') return OPAQUE;
    const options = new Options(rest, '-F --body-file');
    const files =
      topic?.text === 'gist' && verb?.text === 'create' ? options.operands : options.values('-F --body-file');
    return send(call, joined([call.input, ...rest, ...files.map((file) => fileContent(call.shell, file))]));
  },
};
