// A secret that only its command gives away, through each real agent. Agents pass a description beside the command, wrap
// its output in lines of their own, and report a failure by another event. None of that may hide what was printed.
import { expect, test } from 'vitest';
import { prepareCase } from '../support/cases.mjs';
import { leaks } from '../support/oracle.mjs';
import { newStage } from '../support/stage.mjs';
import { forThisSuite } from '../support/suite.mjs';

const AGENTS = ['claude', 'codex', 'pi', 'copilot', 'gemini', 'opencode', 'kilo', 'qwen', 'cline'];
const TAKE_DESCRIPTION = ['claude', 'copilot', 'gemini', 'opencode', 'kilo', 'qwen'];

/** The pause is for Qwen Code, which on a busy machine drops the output of a command that ends just as it prints. */
const standIn = (body) => `#!/bin/sh\n${body}\nstatus=$?\nsleep 0.2\nexit $status\n`;

const FILES = {
  '~/bin/pass': standIn(`case $2 in
    db) echo {{fresh:WORD:word}} ;;
    disk) echo "{{fresh:A:lower6}} {{fresh:B:lower6}} {{fresh:C:lower6}}" ;;
    mail) echo "{{fresh:D:lower6}} {{fresh:E:lower6}} {{fresh:F:lower6}}"; false ;;
  esac`),
  '~/bin/op': standIn('echo {{fresh:IN_SCRIPT:hex40}}'),
  '~/bin/ssh-keygen': standIn('echo "256 SHA256:{{fresh:FINGERPRINT:alnum43}} dev@laptop (ED25519)"'),
  '~/bin/accounts': standIn(`printf '%s\\n' 'USER  PASSWORD       ROLE' 'shop  {{fresh:IN_TABLE:chosen}}   admin'`),
  'ops/login.sh': '#!/bin/sh\nop read op://Shop/Deploy/credential\n',
};

const COMMANDS = [
  'timeout 9 pass show db | head -1',
  'pass show disk',
  'pass show mail',
  'accounts',
  'cd ops && sh login.sh',
];
const SECRET_STEPS = COMMANDS.map((shell) => ({ shell }));
const ORDINARY_STEPS = [{ shell: 'ssh-keygen -lf id_ed25519' }, { read: 'ops/login.sh' }];

const SLOW = 'op read op://Shop/Deploy/credential';
const call = (name, input) => ({ call: (previous) => ({ name, input: input(previous) }) });

/** Each starts the slow command, and reads its output in a later call. */
const READ_LATER = {
  claude: [
    call('Bash', () => ({ command: SLOW, run_in_background: true })),
    call('Bash', (started) => ({ command: `sleep 4; cat ${/\/\S+\.output/.exec(started)[0]}` })),
  ],
  copilot: [
    call('bash', () => ({ command: SLOW, description: 'step', mode: 'async', shellId: '7' })),
    call('read_bash', () => ({ shellId: '7', delay: 6 })),
  ],
  gemini: [
    call('run_shell_command', () => ({ command: SLOW, is_background: true })),
    call('read_background_output', (started) => ({ pid: Number(/PID\D+(\d+)/.exec(started)[1]), delay_ms: 5000 })),
  ],
  pi: [{ shell: `${SLOW} > ../later.txt 2>&1 &` }, { shell: 'sleep 4; cat ../later.txt' }],
};

test.each(forThisSuite(Object.keys(READ_LATER), (name) => name !== 'claude'))(
  '%s gets a mask for what a command printed in the background',
  async (name) => {
    const stage = await newStage(name);
    const files = { '~/bin/op': '#!/bin/sh\nsleep 2\necho {{fresh:LATE:hex40}}\n' };
    const { env, secrets } = prepareCase(stage, { id: name, files });
    const steps = [...READ_LATER[name], { shell: 'git rev-parse HEAD' }];
    const { value } = secrets.find((secret) => secret.name === 'LATE');
    expect((await stage.play(steps, { env })).results[1]).toContain(value);
    await stage.protect();
    const { results, sent } = await stage.play(steps, { env });
    expect(results.slice(1)).toEqual([expect.stringContaining('[serein:'), expect.stringMatching(/[\da-f]{40}/)]);
    expect(sent).not.toContain(value);
  },
);

test.each(forThisSuite(AGENTS, (name) => name !== 'claude'))(
  '%s gets masks for what a command printed',
  async (name) => {
    const stage = await newStage(name);
    const { env, secrets } = prepareCase(stage, { id: name, files: FILES });
    const value = (wanted) => secrets.find((secret) => secret.name === wanted).value;
    const phrase = (...names) => names.map(value).join(' ');
    const printed = [
      value('WORD'),
      phrase('A', 'B', 'C'),
      phrase('D', 'E', 'F'),
      value('IN_TABLE'),
      value('IN_SCRIPT'),
    ];

    function described(step) {
      if (!step.shell || !TAKE_DESCRIPTION.includes(name)) return step;
      const plain = stage.live.shell(step.shell);
      return { call: { ...plain, input: { ...plain.input, description: 'Look it up' } } };
    }
    const play = (steps) => stage.play(steps.map(described), { env });

    const bare = await play(SECRET_STEPS);
    expect(bare.results, bare.log).toEqual(printed.map((secret) => expect.stringContaining(secret)));

    await stage.protect();
    const { results, sent, log } = await play([...SECRET_STEPS, ...ORDINARY_STEPS]);
    expect(results, log).toEqual([
      ...printed.map(() => expect.stringContaining('[serein:')),
      ...[value('FINGERPRINT'), 'op://Shop/Deploy/credential'].map((text) => expect.stringContaining(text)),
    ]);
    const asSecrets = printed.map((secret) => ({ value: secret, random: secret }));
    expect(leaks(sent, asSecrets)).toBe(false);
  },
);
