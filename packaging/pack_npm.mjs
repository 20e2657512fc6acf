// Packs the npm packages into dist/, in napi-rs's layout.
//
// usage: pack_npm.mjs platform   the native library that was built here, as a package of its own
//        pack_npm.mjs main       the JavaScript, which depends on each platform's package in dist/

import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

const STAGE = 'build/npm';
const BUILT = 'bindings-node/dist';
const { devDependencies, scripts, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));

function pack(folder) {
  for (const file of ['LICENSE', 'NOTICE']) cpSync(file, `${folder}/${file}`);
  const command = `npm pack --silent --pack-destination "${resolve('dist')}"`;
  execSync(command, { cwd: folder, stdio: 'inherit' });
}

function packPlatform() {
  const abi = { linux: '-gnu', win32: '-msvc' }[process.platform] ?? '';
  const platform = `${process.platform}-${process.arch}${abi}`;
  execSync(`npx napi create-npm-dirs --npm-dir ${STAGE}`);
  cpSync(`${BUILT}/bargein.node`, `${STAGE}/${platform}/bargein.${platform}.node`);
  const own = JSON.parse(readFileSync(`${STAGE}/${platform}/package.json`, 'utf8'));
  own.files.push('NOTICE');
  writeFileSync(`${STAGE}/${platform}/package.json`, JSON.stringify(own, null, 2));
  pack(`${STAGE}/${platform}`);
}

function packMain() {
  const platforms = readdirSync('dist').flatMap((file) => {
    return file.endsWith(`-${manifest.version}.tgz`)
      ? (file.match(/^bargein-[a-z].*(?=-\d)/) ?? [])
      : [];
  });
  const optionalDependencies = Object.fromEntries(
    platforms.map((name) => [name, manifest.version]),
  );
  cpSync(BUILT, `${STAGE}/${BUILT}`, {
    recursive: true,
    filter: (file) => !file.endsWith('.node'),
  });
  cpSync('README.md', `${STAGE}/README.md`);
  writeFileSync(
    `${STAGE}/package.json`,
    JSON.stringify({ ...manifest, optionalDependencies }, null, 2),
  );
  pack(STAGE);
}

rmSync(STAGE, { recursive: true, force: true });
mkdirSync('dist', { recursive: true });
({ platform: packPlatform, main: packMain })[process.argv[2]]();
