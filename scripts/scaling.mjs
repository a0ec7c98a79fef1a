// Times the build of each kind of generated code, at its usual size and at ten times that.

import { folderWith, funcval } from "../tests/support/funcval.ts";
import { largeSources } from "../tests/support/large-sources.ts";

const wanted = process.argv.slice(2);
for (const [name, make] of Object.entries(largeSources)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  const results = [1, 10].map((scale) => {
    const [source, expected] = make(scale);
    const started = performance.now();
    const { stderr } = funcval(["run", "main.go"], {
      cwd: folderWith({ "main.go": source }),
      env: { FUNCVAL_VERIFY: "" },
    });
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    return stderr === `${expected}\n` ? `${seconds} s` : `${seconds} s (${stderr.slice(0, 100).trim()})`;
  });
  console.log(name.padEnd(12), results.join("    "));
}
