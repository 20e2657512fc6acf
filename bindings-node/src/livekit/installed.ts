/** The installed `@livekit/agents`, reached without loading a second copy of its classes. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Untyped } from './hooks.js';

function pathOf(file: string): string {
  return join(dirname(require.resolve('@livekit/agents')), file);
}

/** The text of a file in its `dist` folder. */
export function read(file: string): string {
  return readFileSync(pathOf(file), 'utf8');
}

/** One of its modules, from the build (ESM or CommonJS) that made `session`. */
export async function load(module: string, session: object): Promise<Untyped> {
  const commonJs = require.cache[pathOf('voice/agent_session.cjs')]?.exports.AgentSession;
  return commonJs && session instanceof commonJs
    ? require(pathOf(`${module}.cjs`))
    : import(pathToFileURL(pathOf(`${module}.js`)).href);
}

/** One of its own dependencies. */
export function dependency(name: string): Untyped {
  return createRequire(pathOf('index.cjs'))(name);
}
