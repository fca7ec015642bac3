// The worked examples, and the bytes that every way of running must give for them.
export const FILES = {
  'user.txt': '1\tlavimer\n2\tliaozhongmin\n3\tliaozemin\n',
  'post.txt': '1\t1\tjava\n1\t2\tc\n2\t3\thadoop\n4\t4\thive\n5\t5\thbase\n5\t6\tpig\n5\t7\tflume\n',
  'family.txt': 'child parent\nTom Jack\nJack Alice\nJack Jesse\n',
};

const PAIRS = '1\tlavimer\t1\t1\tjava\n1\tlavimer\t1\t2\tc\n2\tliaozhongmin\t2\t3\thadoop\n';
const LONE_USERS = '3\tliaozemin\tNULL\n';
const LONE_POSTS = 'NULL\t4\t4\thive\nNULL\t5\t5\thbase\nNULL\t5\t6\tpig\nNULL\t5\t7\tflume\n';

export const JOINED = {
  inner: PAIRS,
  left: PAIRS + LONE_USERS,
  right: PAIRS + LONE_POSTS,
  full: PAIRS + LONE_USERS + LONE_POSTS,
};

export const GRANDPARENTS = 'Tom\tAlice\nTom\tJesse\n';
