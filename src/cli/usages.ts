// The descriptions and examples in each command's --help. The options' own texts are in src/options/table/.
import type { Usage } from '../options/help.js';

export const SHELLS = ['bash', 'zsh', 'fish'] as const;

export const USAGES: Record<'join' | 'self-join' | 'diff' | 'suggest', Usage> = {
  join: {
    operands: '<tables...>',
    about:
      'Joins two or more tables, and reports what matched. A table is a file, a folder, a glob in quotes, an hdfs:// path, or - for standard input.',
    examples: `
  mrjoin join users.csv posts.csv --on user_id --type left
  mrjoin join orders.csv customers.tsv.gz --on customer_id=id -o joined.xlsx
  mrjoin join sales.parquet prices.csv --on sku --select 'left.*,price'
  mrjoin join hdfs:///in/users hdfs:///in/posts --on 1 -o hdfs:///out`,
    topicExamples: {
      Join: `
  mrjoin join sales.csv prices.csv --on sku --right-keep max:updated
  mrjoin join customers.csv corrections.csv --on id --update`,
      Chains: `
  mrjoin join flights.csv --with planes.csv --on tailnum \\
    --with airports.csv --as to --on dest=faa --select flight,model,to.name`,
      'Filters and sums': `
  mrjoin join lines.csv prices.csv --on sku --where 'qty > 9'
  mrjoin join users.csv orders.csv --on id=user --agg 'sum(total) as spent'
  mrjoin join orders.csv users.csv --on user=id --group-by city \\
    --select 'city, count(*) as orders'`,
      'As-of and ranges': `
  mrjoin join trades.csv quotes.csv --on symbol --as-of time --within 5m
  mrjoin join sales.csv prices.csv --on sku --between sold=valid_from,valid_to`,
      Fuzzy: `
  mrjoin join bills.csv vendors.csv --fuzzy payee=name --type left`,
      Checks: `
  mrjoin join orders.csv users.csv --on user=id --validate m:1 \\
    --min-match 99% --unmatched-left lost.csv --report report.html`,
    },
  },
  'self-join': {
    operands: '<table>',
    about:
      'Follows the links in a table whose rows each name a child and its parent. With no options, it pairs each child with its grandparents.',
    examples: `
  mrjoin self-join family.txt
  mrjoin self-join staff.csv --child id --parent manager --closure
  mrjoin self-join staff.csv --child id --parent manager --tree --label name`,
  },
  diff: {
    operands: '<old> <new>',
    about: 'Lists the rows that were added, removed or changed between two tables, which may be in different formats.',
    examples: `
  mrjoin diff may.csv june.csv --on id --ignore exported_at
  mrjoin diff may.csv june.csv --on id --tolerance price=0.01 -o changes.xlsx
  mrjoin diff export.csv export.parquet --exit-code`,
  },
  suggest: {
    operands: '<left> <right>',
    about: 'Ranks the keys that two tables may join on, and prints the join command for the best key.',
    examples: `
  mrjoin suggest flights.csv planes.parquet`,
  },
};

/** The line that `mrjoin --help` and Tab completion show for each command. */
export const COMMANDS = {
  join: 'join two or more tables',
  'self-join': 'find ancestors, trees or connected groups',
  diff: 'list the added, removed and changed rows',
  suggest: 'find the key that two tables join on',
  completion: 'set up Tab completion in bash, zsh or fish',
};

export const OVERVIEW_END = `
Examples:
  mrjoin join orders.csv customers.csv --on customer_id=id --type left
  mrjoin self-join staff.csv --child id --parent manager --tree
  mrjoin diff may.csv june.csv --on id
  mrjoin suggest flights.csv planes.parquet

Run mrjoin COMMAND --help for a command's options and more examples.`;

export const COMPLETION_HELP = `Usage: mrjoin completion <shell>

Prints a script that completes options, their values and column names.
To use it, add the line for your shell to that shell's start-up file:

  bash   eval "$(mrjoin completion bash)"    ~/.bashrc
  zsh    source <(mrjoin completion zsh)     ~/.zshrc, after compinit
  fish   mrjoin completion fish | source     ~/.config/fish/config.fish
`;
