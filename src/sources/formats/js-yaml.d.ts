// The part of js-yaml that Serein uses. The package has no types of its own.
declare module 'js-yaml' {
  export class Type {
    constructor(tag: string, options: { kind: 'scalar' | 'sequence' | 'mapping'; multi: boolean });
  }
  export interface Schema {
    extend(types: { implicit: Type[]; explicit: Type[] }): Schema;
  }
  export const FAILSAFE_SCHEMA: Schema;
  export const types: { merge: Type };
  export function loadAll(text: string, iterator: null, options: { schema: Schema; json: boolean }): unknown[];
}
