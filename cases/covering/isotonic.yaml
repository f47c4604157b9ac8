# Made by tools/generate.py from tools/designs.py.
version: 1
edition: 2
cases:
  - {id: covering/isotonic/n6.few.positive.unit, shows: 'A combination: n 6, ties few, sign positive, scale unit.', operation: isotonic, family: series, n: 6, levels: 4, offset: 5}
  - {id: covering/isotonic/n6.many.mixed.small, shows: 'A combination: n 6, ties many, sign mixed, scale small.', operation: isotonic, family: series, n: 6, levels: 40, offset: -20, scale: 1e-6}
  - {id: covering/isotonic/n6.rare.negative.big, shows: 'A combination: n 6, ties rare, sign negative, scale big.', operation: isotonic, family: series, n: 6, levels: 1000, offset: -1009, scale: 1e6}
  - {id: covering/isotonic/n20.few.mixed.big, shows: 'A combination: n 20, ties few, sign mixed, scale big.', operation: isotonic, family: series, n: 20, levels: 4, offset: -2, scale: 1e6}
  - {id: covering/isotonic/n20.many.negative.unit, shows: 'A combination: n 20, ties many, sign negative, scale unit.', operation: isotonic, family: series, n: 20, levels: 40, offset: -49}
  - {id: covering/isotonic/n20.rare.positive.small, shows: 'A combination: n 20, ties rare, sign positive, scale small.', operation: isotonic, family: series, n: 20, levels: 1000, offset: 5, scale: 1e-6}
  - {id: covering/isotonic/n129.few.negative.small, shows: 'A combination: n 129, ties few, sign negative, scale small.', operation: isotonic, family: series, n: 129, levels: 4, offset: -13, scale: 1e-6}
  - {id: covering/isotonic/n129.many.positive.big, shows: 'A combination: n 129, ties many, sign positive, scale big.', operation: isotonic, family: series, n: 129, levels: 40, offset: 5, scale: 1e6}
  - {id: covering/isotonic/n129.rare.mixed.unit, shows: 'A combination: n 129, ties rare, sign mixed, scale unit.', operation: isotonic, family: series, n: 129, levels: 1000, offset: -500}
  - {id: covering/isotonic/n257.few.positive.unit, shows: 'A combination: n 257, ties few, sign positive, scale unit.', operation: isotonic, family: series, n: 257, levels: 4, offset: 5}
  - {id: covering/isotonic/n257.many.mixed.small, shows: 'A combination: n 257, ties many, sign mixed, scale small.', operation: isotonic, family: series, n: 257, levels: 40, offset: -20, scale: 1e-6}
  - {id: covering/isotonic/n257.rare.negative.big, shows: 'A combination: n 257, ties rare, sign negative, scale big.', operation: isotonic, family: series, n: 257, levels: 1000, offset: -1009, scale: 1e6}
  - {id: covering/isotonic/n501.few.positive.unit, shows: 'A combination: n 501, ties few, sign positive, scale unit.', operation: isotonic, family: series, n: 501, levels: 4, offset: 5}
  - {id: covering/isotonic/n501.many.mixed.small, shows: 'A combination: n 501, ties many, sign mixed, scale small.', operation: isotonic, family: series, n: 501, levels: 40, offset: -20, scale: 1e-6}
  - {id: covering/isotonic/n501.rare.negative.big, shows: 'A combination: n 501, ties rare, sign negative, scale big.', operation: isotonic, family: series, n: 501, levels: 1000, offset: -1009, scale: 1e6}
