// Keys and passwords that a person's sentence calls so, in English or French.
import { type Candidate, readValue } from './candidate';
import { anyOf, type Rule } from './rule';

/** @public The tests run these examples. */
export const PROMPT_RULE: Rule = {
  id: 'named-in-a-sentence',
  reason: 'People put any words between "password" and the password, and some give it first.',
  matches: [
    'The user is shop and the password is {{chosen}} so please check.',
    "Connecte-toi en admin, le mot de passe c'est {{word}}, et dis-moi.",
    'Use this key for the webhook: {{hex64}}',
    'Voici ma clé Mistral, ne la commite pas :\n\n{{alnum32}}',
    '{{alnum40}} is my API token.',
    'Log in with admin / {{chosen}} and open the orders.',
    'Mes identifiants : marie@example.com / {{word}}',
    'I made a new token. Here it is: {{uuid}}',
  ],
  ignores: [
    'The password check broke in commit {{hex40}}, can you look?',
    'Why does the token of user id {{uuid}} expire so soon?',
    'Hash the password with argon2id in src/auth/v2/hash.ts, as in RFC9106.',
    'Le mot de passe est refusé depuis la version 2.4.1 sur Windows11.',
    'The primary key is {{uuid}}.',
    'Fix the password reset page for ticket SHOP-1234.',
  ],
};

const PASSWORD_MENTION = anyOf([
  /pass(?:word|phrase|code|wd)?s?|pwd?|credentials?|creds|log(?:in| in|ged in) (?:with|as|using)|login(?= ?:| is)|sign in (?:with|as)/,
  /mots? de passe|mdp|identifiants|connecte[sz]?(?:-toi|-vous)? avec/,
]);
const KEY_MENTION = /(?:api[ _-]?)?keys?|tokens?|secrets?|pat|bearer|cl[ée]f?s?|jetons?/;
const MENTION = new RegExp(
  `(?<![\\p{L}\\d_./-])(?:(${PASSWORD_MENTION.source})|${KEY_MENTION.source})(?![\\p{L}\\d_/-])`,
  'giu',
);

const OTHER_KEY_BEFORE = /(?:primary|foreign|cache|public|publishable|idempotency|object|page|csrf|host|gpg|s3) $/i;
const OTHER_KEY_AFTER = /^ (?:primaire|étrangère|publique|de cache|de pagination|id\b)/i;
/** The word before a value can call it something else. */
const CALLED_OTHERWISE =
  /(?:^|[^\p{L}])(?:commit|sha\d*|hash|id|uuid|branche?|version|ticket|issue|order|commande|request|requête|trace|build|user(?:name)?|utilisateur|account|compte|host|server|serveur|database|base|table|file|fichier|fingerprint|empreinte|on|in|sur|dans|for|pour|of|de|du)(?: is| est)? ?:? ?["'`]?$/iu;
/** What introduces a password that could pass for the name of a product, such as `Windows11`. */
const INTRODUCES =
  /(?:\b(?:is|was|est|sera|était|to|use|try|essaie|utilise|now|pass\w*|pwd?|mdp)|[:=/(]|->)\s*["'`«“]?\s?$/i;
const NAMES_WHAT_CAME_BEFORE =
  /^\S+,? \(?(?:is|as|est|c['’]est|comme|ça c['’]est)? ?(?:my|the|our|mon|ma|le|la|notre)? ?(?:[\p{L}]+ ){0,2}$/iu;
/** A long sentence, or two short ones. */
const [REACH_AFTER, REACH_BEFORE] = [160, 300];
const WORD = /(?<=^|[\s(«“])[^\s(«“]{6}/g;

function wordsBetween(text: string, from: number, to: number): number[] {
  const starts = Array.from(text.slice(from, to + 6).matchAll(WORD), ({ index }) => from + index);
  return starts.filter((start) => start > from || start === 0);
}

export function valuesInSentences(text: string): Candidate[] {
  return [...text.matchAll(MENTION)].flatMap(({ 0: mention, 1: password, index }) => {
    const end = index + mention.length;
    const before = (at: number): string => text.slice(Math.max(0, at - 30), at);
    if (OTHER_KEY_BEFORE.test(before(index)) || OTHER_KEY_AFTER.test(text.slice(end, end + 20))) return [];
    const following = wordsBetween(text, end, end + REACH_AFTER).filter((at) => !CALLED_OTHERWISE.test(before(at)));
    const preceding = wordsBetween(text, Math.max(0, index - REACH_BEFORE), index - 6).filter(
      (at) => NAMES_WHAT_CAME_BEFORE.test(text.slice(at, index)) && !CALLED_OTHERWISE.test(before(at)),
    );
    return [...following, ...preceding].map((at): Candidate => {
      const written = readValue(text, at);
      const value = written.isQuoted ? written.value : written.value.replace(/\?+$/, '');
      const isPassword =
        !!password && (at < index || INTRODUCES.test(before(at)) || /\d.*[!@#$%&*]|[!@#$%&*].*\d/.test(value));
      const naming = isPassword
        ? ({ label: 'password', role: 'password' } as const)
        : ({ label: password ? 'password' : 'key', role: 'secret' } as const);
      return { ...written, ...naming, value, rule: PROMPT_RULE.id, link: 'nearness' };
    });
  });
}
