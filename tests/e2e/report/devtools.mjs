// Usage: node devtools.mjs PACKAGE FILE
// Prints what the profile model of Chrome's DevTools makes of a .cpuprofile.
import {readFileSync} from 'node:fs';
import {pathToFileURL} from 'node:url';

const [folder, file] = process.argv.slice(2);
const source = pathToFileURL(`${folder}/models/cpu_profile/CPUProfileDataModel.js`);
const {CPUProfileDataModel} = await import(source);
const model = new CPUProfileDataModel(JSON.parse(readFileSync(file, 'utf8')));

// Milliseconds of self time by path: from the hits, and from the timeline.
const hits = {}, timeline = {};
const pathOf = node => node.parent?.parent ? `${pathOf(node.parent)}/${node.functionName}` : node.functionName;
for (const node of model.nodes()) {
  if (node.self)
    hits[pathOf(node)] = node.self;
}
model.forEachFrame(() => {}, (depth, node, index, start, duration, self) => {
  if (self > 1e-9)
    timeline[pathOf(node)] = (timeline[pathOf(node)] ?? 0) + self;
});
console.log(JSON.stringify({hits, timeline}));
