// The texts and attributes of an XML file, each under the nearest name. Nesting is not needed, so no parser is.
import { quotedPairs } from './lines';
import type { Setting } from './setting';

/** `<key>name</key>`, which names the next element of a property list. */
const PLIST_KEY = String.raw`<key>([^<]*)</key>\s*(?=<[^/])`;
const OPENING_TAG = String.raw`<([\w.:-]+)((?:"[^"<]*"|[^<>"])*)>`;
const TEXT = String.raw`\s*<!\[CDATA\[(.*?)\]\]>|([^<]*)`;
const ELEMENT = new RegExp(`(?:${PLIST_KEY})?${OPENING_TAG}(?:${TEXT})`, 'g');
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const withoutEntities = (text: string): string => text.replace(/&(\w+);/g, (all, name) => ENTITIES[name] ?? all);

const isNamingAttribute = ({ keys }: Setting): boolean => keys[0] === 'key' || keys[0] === 'name';

export function xmlValues(xml: string): Setting[] {
  return [...xml.matchAll(ELEMENT)].flatMap(([, plistKey, tag = '', inTag = '', characterData, text = '']) => {
    const attributes = quotedPairs(inTag);
    // `<add key="Password" value="…">` is one setting, called Password.
    const name = plistKey ?? attributes.find(isNamingAttribute)?.value ?? tag;
    const settings = attributes
      .filter((attribute) => !isNamingAttribute(attribute))
      .map(({ keys, value }) => ({
        keys: keys[0] === 'value' ? [name] : [name, ...keys],
        value: withoutEntities(value),
      }));
    const value = (characterData ?? withoutEntities(text)).trim();
    return value ? [...settings, { keys: [name], value }] : settings;
  });
}
