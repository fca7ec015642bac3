// A mapped type has no comments for an editor to show, so the declarations that ship list every option with its help.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { camelCase, formsOf, helpOf } from '../../src/options/forms';

const INTERFACES = [
  ['JoinOptions', 'AllJoinOptions', formsOf('join', 'library')],
  ['StepOptions', 'AllStepOptions', formsOf('join', 'library').filter(({ inStep }) => inStep)],
  ['SelfJoinOptions', 'AllSelfJoinOptions', formsOf('self-join', 'library')],
  ['DiffOptions', 'AllDiffOptions', formsOf('diff', 'library')],
] as const;

export function documentOptionTypes(optionsPath: string): void {
  const path = join(optionsPath, '../../library/call.d.ts');
  let declarations = readFileSync(path, 'utf8');
  for (const [name, derived, forms] of INTERFACES) {
    const alias = `export type ${name} = ${derived};`;
    if (!declarations.includes(alias)) throw new Error(`${path} lacks the line: ${alias}`);
    const members = forms.map((form) => {
      const option = camelCase(form.name);
      return `    /** ${helpOf(form, 'library')} */\n    ${option}?: ${derived}['${option}'];\n`;
    });
    declarations = declarations.replace(
      alias,
      () => `export interface ${name} extends ${derived} {\n${members.join('')}}`,
    );
  }
  writeFileSync(path, declarations);
}
