// What is measured, which is the same for both languages.
import { readFileSync } from 'node:fs';

export const scenario = JSON.parse(readFileSync(new URL('../scenario.json', import.meta.url)));
