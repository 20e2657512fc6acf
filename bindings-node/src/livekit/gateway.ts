/** How to reach LiveKit's gateway, as the stock detector would have. */
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Untyped } from '../host/hooks.js';
import type { Address } from '../host/socket.js';
import { pathOf } from './release.js';

export async function gatewayAddress(detector: Untyped, session: object): Promise<Address> {
  const { baseUrl, apiKey, apiSecret } = detector.options;
  const { buildMetadataHeaders, createAccessToken } = await load('inference/utils', session);
  const token = await createAccessToken(apiKey, apiSecret);
  return {
    WebSocket: createRequire(pathOf('index.cjs'))('ws'),
    url: `${baseUrl.replace(/^http/, 'ws')}/bargein`,
    headers: { ...buildMetadataHeaders(), Authorization: `Bearer ${token}` },
  };
}

/** One of LiveKit's modules, from the build (ESM or CommonJS) that made `session`. */
async function load(module: string, session: object): Promise<Untyped> {
  const commonJs = require.cache[pathOf('voice/agent_session.cjs')]?.exports.AgentSession;
  return commonJs && session instanceof commonJs
    ? require(pathOf(`${module}.cjs`))
    : import(pathToFileURL(pathOf(`${module}.js`)).href);
}
