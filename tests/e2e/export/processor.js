// Runs the web worker of Perfetto's UI, which holds its trace processor, and is only a pipe to it.
// Requests and replies are the processor's own messages, each behind a 32-bit size.
'use strict';
const { readFileSync, readSync, writeSync } = require('node:fs');
const { join } = require('node:path');
const { runInThisContext } = require('node:vm');

const folder = process.argv[2];

function patiently(transfer, descriptor, buffer) {
  for (let done = 0; done < buffer.length; ) {
    try {
      const count = transfer(descriptor, buffer, done, buffer.length - done);
      if (count === 0) process.exit(0);
      done += count;
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
    }
  }
  return buffer;
}

function serve() {
  const pieces = [];
  const channel = { postMessage: (piece) => pieces.push(Buffer.from(piece)) };
  globalThis.onmessage({ data: channel });
  for (;;) {
    const size = patiently(readSync, 0, Buffer.alloc(4));
    channel.onmessage({ data: patiently(readSync, 0, new Uint8Array(size.readUInt32LE())) });
    const reply = Buffer.concat(pieces.splice(0));
    size.writeUInt32LE(reply.length);
    patiently(writeSync, 1, Buffer.concat([size, reply]));
  }
}

// What a worker has and Node lacks. The only thing that it ever fetches is its WebAssembly.
globalThis.self = globalThis;
globalThis.location = { href: `file://${folder}/` };
globalThis.importScripts = () => {};
globalThis.XMLHttpRequest = function () {
  const code = Uint8Array.from(readFileSync(join(folder, 'trace_processor.wasm')));
  return { open() {}, send() {}, response: code.buffer };
};
for (const level of ['log', 'warn', 'error']) console[level] = () => {};

runInThisContext(readFileSync(join(folder, 'engine_bundle.js'), 'utf8'));
setImmediate(serve);
