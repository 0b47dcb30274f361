// Real agents against the scripted model, in the sample project.
import { join, resolve } from 'node:path';
import { agentCache, agents, oldClaude } from '../../scripts/tools.mjs';
import { listHooks } from '../../src/agents/codex/app-server';
import { liveWith, trustInCopy } from '../../src/agents/codex/live';
import { AGENTS } from '../../src/agents/setups';
import { converse } from '../../src/proof/conversation';
import { fillFromResult } from './cases.mjs';
import { leaks, sentText } from './oracle.mjs';
import { newShop } from './sandbox.mjs';

// Codex's newer models call tools from a script ("code mode"), where hooks behave differently.
const codeMode = {
  ...liveWith('gpt-6.3-astra'),
  shell: (cmd) => ({
    name: 'exec',
    input: `text((await tools.exec_command(${JSON.stringify({ cmd, login: false })})).output)`,
  }),
};

/** `name` is an agent's id, `codex-code` or `claude-old`. */
export async function newStage(name) {
  const id = name.replace(/-(code|old)$/, '');
  const programs = await agents();
  const shop = newShop(programs);
  if (id === 'copilot') {
    shop.env.XDG_CACHE_HOME = agentCache;
    // Its shell puts these first if they are missing, and a real docker would then run in place of a case's stand-in.
    shop.env.PATH += ':/usr/local/sbin:/usr/local/bin:/usr/sbin:/sbin';
  }
  const live = name === 'codex-code' ? codeMode : AGENTS.find((agent) => agent.id === id).live;
  const program = name === 'claude-old' ? await oldClaude() : join(programs, id);

  /** An agent with no read or write tool uses its shell. A step can be a function that gives it when its turn comes. */
  const turnOf = (given) => (previous, request) => {
    const step = typeof given === 'function' ? given(request) : given;
    const fill = (text) => fillFromResult(text, previous);
    const path = resolve(shop.project, step.read ?? step.write ?? '');
    step.onTurn?.();
    if (step.call) return typeof step.call === 'function' ? step.call(previous) : step.call;
    if (step.shell) return live.shell(fill(step.shell));
    if (step.read) return live.read?.(path) ?? live.shell(`cat '${step.read}'`);
    return (
      live.write?.(path, fill(step.content)) ?? live.shell(`cat > '${step.write}' <<'END'\n${fill(step.content)}\nEND`)
    );
  };

  /** Stands in for the review that Codex asks of its user. */
  async function trust() {
    const config = { machine: shop.machine, folder: shop.path('.codex') };
    trustInCopy(config, (await listHooks(config, [shop.project]))[0]);
  }

  return {
    ...shop,
    id,
    live,
    program,
    secret: (variable) => shop.secrets.find((secret) => secret.name === variable).value,
    async protect({ trusted = true } = {}) {
      const { status, stderr } = shop.serein(['protect', '--yes', '--agent', id]);
      if (status !== 0) throw new Error(`serein protect exited with ${status}: ${stderr}`);
      if (id === 'codex' && trusted) await trust();
    },
    /** `args` changes the agent's command line. */
    async play(steps, { prompt, env, secrets = shop.secrets, args = (given) => given } = {}) {
      const start = (...given) => ({ ...live.start(...given), args: args(live.start(...given).args) });
      const machine = { ...shop.machine, env: { ...shop.env, ...env } };
      const stage = { machine, project: shop.project, program, live: { ...live, start } };
      const conversation = await converse(stage, steps.map(turnOf), prompt);
      const sent = sentText(conversation.requests);
      return { ...conversation, sent, isLeaked: leaks(sent, secrets) };
    },
  };
}
