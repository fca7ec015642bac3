/** The commands of a page's `console` blocks, each with the text that the page shows below it. */
export function consoleCommands(markdown) {
  const commands = [];
  for (const [, block] of markdown.matchAll(/^```console\n(.*?)^```$/gms)) {
    if (!block.startsWith('$ ')) throw new Error(`A console block must start with a command:\n${block}`);
    for (const [, command, output] of block.matchAll(/^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      commands.push({ command, output });
    }
  }
  return commands;
}
