// A mapped type has no comments for an editor to show, so the declarations that ship list every option with its help.
import { readFileSync, writeFileSync } from 'node:fs';
import { camelCase, formsOf, helpOf } from '../../src/options/forms';

const INTERFACES = [
  ['JoinOptions', 'join'],
  ['SelfJoinOptions', 'self-join'],
] as const;

export function documentOptionTypes(path: string): void {
  let declarations = readFileSync(path, 'utf8');
  for (const [name, program] of INTERFACES) {
    const derived = `LibraryOptions<'${program}'>`;
    const alias = `export type ${name} = ${derived};`;
    if (!declarations.includes(alias)) throw new Error(`${path} lacks the line: ${alias}`);
    const members = formsOf(program, 'library').map((form) => {
      const option = camelCase(form.name);
      return `    /** ${helpOf(form, 'library')} */\n    ${option}?: ${derived}['${option}'];\n`;
    });
    declarations = declarations.replace(alias, () => `export interface ${name} {\n${members.join('')}}`);
  }
  writeFileSync(path, declarations);
}
