import { reducerMain } from '../src/tasks/reduce/reducer.js';

void reducerMain(process.argv.slice(2));
