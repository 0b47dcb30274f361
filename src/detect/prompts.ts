// Keys and passwords that a person's sentence calls so. English and French are read closely, other languages by their nouns.
import { type Candidate, readValue } from './candidate';
import { isCommitHash, isUuid } from './look-alikes';
import { hasDigitAndSign } from './passwords';
import { anyOf } from './patterns';
import { type Rule, wordSet } from './rule';

/** @public The tests run these examples. */
export const PROMPT_RULE: Rule = {
  id: 'named-in-a-sentence',
  reason: 'People put any words between "password" and the password, and some give it first.',
  matches: [
    'The user is shop and the password is {{chosen}} so please check.',
    "Connecte-toi en admin, le mot de passe c'est {{word}}, et dis-moi.",
    "J'ai remplacé le mot de passe de la base par {{word}} hier.",
    'The password is still {{word}} on staging.',
    'Use this key for the webhook: {{hex64}}',
    'Voici ma clé Mistral, ne la commite pas :\n\n{{alnum32}}',
    'prends la cle privee de prod {{hex40}} pour le script',
    "Essaie avec le jeton d'acces Mailjet {{uuid}} stp",
    'Take the token for staging {{hex40}} and retry.',
    '{{alnum40}} is my API token.',
    '"{{alnum40}} is the token for the status page, add an incident."',
    'She wrote "{{chosen}} is the password" yesterday.',
    'Log in with admin / {{chosen}} and open the orders.',
    'Mes identifiants : marie@example.com / {{word}}',
    'I made a new token. Here it is: {{uuid}}',
    'Benutzer shop, das Passwort lautet {{word}} und der Host ist db.example.com.',
    'Das Datenbankpasswort ist {{word}}, bitte testen.',
    'La contraseña es {{word}} para staging.',
    'A senha é {{word}}, pode testar?',
    'Het wachtwoord is {{word}}.',
    'Usa questa chiave per il test: {{alnum32}}',
    'Вот пароль от базы: {{chosen}}',
    '数据库的密码是{{chosen}}，请测试。',
    'パスワードは {{word}} です。',
  ],
  ignores: [
    'The password check broke in commit {{hex40}}, can you look?',
    'Why does the token of user id {{uuid}} expire so soon?',
    'Hash the password with argon2id in src/auth/v2/hash.ts, as in RFC9106.',
    'Le mot de passe est refusé depuis la version 2.4.1 sur Windows11.',
    'Revert the token change {{hex40}} please.',
    'la cle etrangere est {{uuid}}',
    'Le jeton du client {{uuid}} a expire.',
    'The primary key is {{uuid}}.',
    'Fix the password reset page for ticket SHOP-1234.',
    'Das Passwort wird unter Windows11 nicht akzeptiert.',
    'La clave primaria es {{uuid}}.',
  ],
};

const PASSWORD_MENTION = anyOf([
  /pass(?:word|phrase|code|wd)?s?|pwd?|credentials?|creds/,
  /log(?:in| in|ged in) (?:with|as|using)|login(?= ?:| is)|sign in (?:with|as)/,
  /(?:mots?|phrase)[ -]de[ -]passe?|phrase secr[èe]te|code (?:secret|d['’ ]acc[èe]s)/,
  /mdp|identifiants|connecte[sz]?(?:-toi|-vous)? avec/,
  /[a-z]{0,20}(?:passwort|kennwort|wachtwoord|lösenord)|zugangsdaten/, // these languages join their nouns
  /contrase[ñn]a|credenciales|senha|credenciais|credenziali|hasło|şifre(?:si)?|пароль/,
]);
const KEY_MENTION = anyOf([
  /(?:api[ _-]?)?keys?|tokens?|secrets?|pat|bearer|cl[ée]f?s?|jetons?/,
  /(?:api-)?schlüssel|clave|chave|chiave|sleutel|klucz|ключ|токен/,
]);
/** Chinese, Japanese and Korean put no space around these. */
const [UNSPACED_PASSWORD, UNSPACED_KEY] = [/密[码碼]|パスワード|비밀번호/, /密[钥鑰]|令牌|トークン|토큰/];
const asWholeWord = ({ source }: RegExp): string => `(?<![\\p{L}\\d_./-])(?:${source})(?![\\p{L}\\d_/-])`;
/** The group is that of a password. */
const MENTION = new RegExp(
  `(${asWholeWord(PASSWORD_MENTION)}|${UNSPACED_PASSWORD.source})|${asWholeWord(KEY_MENTION)}|${UNSPACED_KEY.source}`,
  'giu',
);

/** These make a key or a token one that is no secret. */
const OTHER_KEY_BEFORE = /(?:primary|foreign|cache|public|publishable|idempotency|object|page|csrf|host|gpg|s3) $/i;
const OTHER_KEY_AFTER = /^ (?:primai?r[ei]|[ée]trang[èe]re|p[uú]b+li[cq]|de cache|de pagination|id\b)/i;

/** Before a value, these call it something else. */
const OTHER_THINGS = wordSet(`
  commit sha hash id uuid branch branche version ticket issue order commande request requête requete trace build fingerprint
  empreinte user username utilisateur tenant
`);
const LAST_WORD = /(\p{L}+)\d*(?: is| est)? ?:? ?$/u;
/** What leads up to a value. Without it, `Windows11` is a product and 40 hex digits are a commit. */
const INTRODUCTION = anyOf(
  [
    /(?:^|[^\p{L}])(?:is|are|was|to|use|try|now|est|sera|[ée]tait|voici|voil[àa]|en|essaie|utilise)\s+$/u,
    /(?:\bis|est|['’]s) (?:still|now|just|actually|really|bien|toujours|maintenant|pourtant|donc)\s+$/u,
    /(?:^|[^\p{L}])(?:ist|lautet|es|é|è|är|jest|это)\s+$|[是为為は는은：]\s*$/u, // "is" in other languages
    /(?:pass\p{L}*|pwd?|mdp|key|token|secret|cl[ée]f?|jeton)(?:['’]s)?\s+$/u,
    /(?:[:=/(]|->|\n)\s*$/,
  ],
  'iu',
);
/** "I replaced the password with …", up to the value. */
const REPLACEMENT = /(?:replac|remplac|chang|swap)[^.\n]{1,120} (?:with|by|par|pour|à) $/i;
/** What says which key is meant, between the noun and the value: "clé secrète de prod", "token for Mailjet". */
const QUALIFIER = anyOf([
  /secr[èe]te?|priv[ée]e?|suivante?|actuel(?:le)?|temporaire|provisoire/,
  /personnel(?:le)?|partag[ée]e?|ma[îi]tre(?:sse)?|ci-dessous|que voici/,
  /api|admin|root|acc[èe]s|signature|chiffrement|authentification|d[ée]ploiement/,
  /webhook|bot|wifi|base|github|gitlab|npm|stripe|aws/,
  /prod(?:uction)?|pr[ée]prod|staging|recette|test|dev|sandbox|live|value|string|below|here/,
  /\p{Lu}\p{L}+/u, // a service's name
]);
const ONLY_QUALIFIERS = new RegExp(
  `^(?: (?:(?:de|du|pour|for) |d['’ ])?(?:l['’]|la )?(?:${QUALIFIER.source})){0,4},? $`,
  'u',
);
/** All that stands between the word and the value in "the password is …". */
const STATEMENT = /^ ?(?:is|est|c['’]est|:|=) $/;
/** From a value to the word that names it: "… is my", "… as the", "… comme". */
const NAMED_AFTERWARDS = /^\S+,? \(?(?:is|as|for|est|c['’]est|comme|pour) (?:\p{L}+ ){0,3}$/iu;
/** The user in `admin:hunter2` or `admin/hunter2`. */
const USER_OF_LOGIN = /^[\w.@-]{1,60}[:/](?=[^/:])/;
/** A long sentence or two short ones after the word, and the longest tokens before it. */
const [REACH_AFTER, REACH_BEFORE] = [160, 300];
/**
 * The start of a word that could be a value: it is quoted, or holds more than small letters after its first.
 * The scripts of East Asia, from U+3000 on, part words as a space does.
 */
const UNUSUAL_WORD =
  /(?<=^|[\s(\u3000-\uffff])(?:["'`«“‘]|(?=[^\s(\u3000-\uffff]{6})(?!\p{L}\p{Ll}{0,14}[.,:;?)]*(?:\s|$))[^\s(])/gu;

/** A word such as "password" or "clé", where it stands in the prompt. */
interface Mention {
  readonly start: number;
  readonly end: number;
  readonly isOfPassword: boolean;
}

function candidateAt(text: string, at: number, mention: Mention): Candidate[] {
  const { start, end, isOfPassword } = mention;
  const before = text.slice(Math.max(0, at - 30), at);
  if (OTHER_THINGS.has(LAST_WORD.exec(before)?.[1]?.toLowerCase() ?? '')) return [];
  const login = isOfPassword ? (USER_OF_LOGIN.exec(text.slice(at, at + 62))?.[0] ?? '') : '';
  const written = readValue(text, at + login.length);
  const isSentenceQuoted = written.isQuoted && at < start && start < written.start + written.value.length;
  if (isSentenceQuoted) return candidateAt(text, written.start, mention);
  const value = written.isQuoted ? written.value : written.value.replace(/\?+$/, '');
  const isIntroduced =
    at < start ||
    INTRODUCTION.test(before) ||
    ONLY_QUALIFIERS.test(text.slice(end, at)) ||
    REPLACEMENT.test(text.slice(Math.max(0, start - 30), at));
  if (!isIntroduced && (isCommitHash(value) || isUuid(value))) return [];
  // In `the password is "sunshine"`, even a plain word is one.
  const isStated = isOfPassword && written.isQuoted && STATEMENT.test(text.slice(end, at));
  const role = isOfPassword && (isIntroduced || hasDigitAndSign(value)) ? 'password' : 'secret';
  const label = isOfPassword ? 'password' : 'key';
  return [{ ...written, value, label, role, rule: PROMPT_RULE.id, evidence: isStated ? 'place' : 'nearness' }];
}

function mentionsIn(text: string): Mention[] {
  return [...text.matchAll(MENTION)].flatMap(({ 0: word, 1: password, index: start }) => {
    const end = start + word.length;
    const isOtherKey =
      OTHER_KEY_BEFORE.test(text.slice(Math.max(0, start - 20), start)) ||
      OTHER_KEY_AFTER.test(text.slice(end, end + 20));
    return isOtherKey ? [] : [{ start, end, isOfPassword: !!password }];
  });
}

/** The next mention if the wording points to it, or else the first of `earlier` that is near enough. */
function mentionNaming(
  text: string,
  at: number,
  earlier: readonly (Mention | undefined)[],
  next?: Mention,
): Mention | undefined {
  if (next && next.start - at <= REACH_BEFORE && NAMED_AFTERWARDS.test(text.slice(at, next.start))) return next;
  return earlier.find((mention) => mention && at - mention.end <= REACH_AFTER);
}

export function valuesInSentences(text: string): Candidate[] {
  const mentions = mentionsIn(text);
  if (mentions.length === 0) return [];
  let passed = 0;
  let lastOfPassword: Mention | undefined;
  return [...text.matchAll(UNUSUAL_WORD)].flatMap(({ index: at }) => {
    for (let mention = mentions[passed]; mention && mention.end <= at; mention = mentions[++passed])
      if (mention.isOfPassword) lastOfPassword = mention;
    const mention = mentionNaming(text, at, [lastOfPassword, mentions[passed - 1]], mentions[passed]);
    return mention ? candidateAt(text, at, mention) : [];
  });
}
