// A baseline of version 2 has its figures from an account that knew nothing of arguments. To be set beside those, today's
// must be worked out likewise, or unchanged code could seem to have become worse.

import type { Bodies } from "./causes.ts";
import { appendToNothing } from "./operations.ts";

export const asInVersion2 = (source: Bodies): Bodies => ({
  async bodyOf(symbol) {
    const body = await source.bodyOf(symbol);
    return (
      body && {
        sites: body.sites.map((site) =>
          site.what === appendToNothing ? { ...site, kind: "append", when: "growth" } : site,
        ),
        calls: body.calls.map((call) => ({ ...call, args: [] })),
      }
    );
  },
});
