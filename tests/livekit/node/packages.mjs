// The packages, as an ES module gets them or, with MODULES=commonjs, as a CommonJS one does.
import './steady_clock.mjs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const load = (name) => (process.env.MODULES === 'commonjs' ? require(name) : import(name));

export const { attach } = await load('bargein/livekit');
export const lk = await load('@livekit/agents');
export const { AudioFrame } = await load('@livekit/rtc-node');

/** Whether anything has loaded LiveKit's CommonJS build. */
export const hasCommonJsBuild = () => require.resolve('@livekit/agents') in require.cache;
