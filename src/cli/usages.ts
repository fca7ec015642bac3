// What --help says of each command, around its options.
import type { Usage } from '../options/command-line.js';

export const SHELLS = ['bash', 'zsh', 'fish'] as const;

export const USAGES: Record<'join' | 'self-join' | 'diff' | 'suggest', Usage> = {
  join: {
    operands: '<tables...>',
    about: 'join two or more tables: files, folders, globs, - or hdfs:// paths',
    examples: `
  mrjoin join users.csv posts.csv --on user_id --type left
  mrjoin join orders.csv customers.tsv.gz --on customer_id=id -o joined.csv
  mrjoin join sales.csv prices.csv --on sku --right-keep last --select 'left.*,price'
  mrjoin join flights.csv --with planes.csv --on tailnum --with airports.csv --on dest=faa
  mrjoin join trades.parquet quotes.csv --on symbol --as-of time --within 5m
  mrjoin join lines.csv prices.csv --on sku --where 'qty > 9' --select 'id, qty * price as cost'
  mrjoin join customers.csv orders.csv --on id=customer --agg 'count(*) as n, sum(total) as spent'
  mrjoin join hdfs:///in/users hdfs:///in/posts --on 1 -o hdfs:///out`,
  },
  'self-join': {
    operands: '<edges>',
    about: 'find ancestors, trees or connected groups in a table of "child parent" edges',
    examples: `
  mrjoin self-join staff.csv --child id --parent manager_id --tree --label name --sorted
  mrjoin self-join staff.csv --child id --parent manager_id --closure
  mrjoin self-join family.txt`,
  },
  diff: {
    operands: '<old> <new>',
    about: 'list the rows that were added, removed or changed between two tables',
    examples: `
  mrjoin diff may.csv june.csv --on id --ignore exported_at --tolerance price=0.01
  mrjoin diff export.csv export.parquet --exit-code`,
  },
  suggest: {
    operands: '<left> <right>',
    about: 'rank the keys that two tables may join on, and print the command for the best',
    examples: `
  mrjoin suggest flights.csv planes.parquet`,
  },
};

export const COMMANDS = {
  ...USAGES,
  completion: { operands: '<shell>', about: 'print a script of Tab completions for bash, zsh or fish' },
};

export const COMPLETION_HELP = `Usage: mrjoin completion <shell>

Prints a script that completes options, their values and column names. To use it, add its line to the shell's file:

  bash   eval "$(mrjoin completion bash)"    ~/.bashrc
  zsh    source <(mrjoin completion zsh)     ~/.zshrc, after compinit
  fish   mrjoin completion fish | source     ~/.config/fish/config.fish
`;
