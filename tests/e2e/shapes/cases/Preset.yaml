- spec: {}
  stored: {zero: 0, replicas: 3, color: green, probe: {periodSeconds: 10}}
- spec: {zero: 1, replicas: 0, color: null, omitted: [a], nothing: null, probe: {periodSeconds: 1, path: /}}
- spec: {replicas: null, color: red, probe: {}, backend: {pool: {}}}
  stored: {zero: 0, replicas: 3, color: red, probe: {periodSeconds: 10}, backend: {pool: {size: 3}}}
- spec: {backend: {single: {}}}
  stored: {zero: 0, replicas: 3, color: green, probe: {periodSeconds: 10}, backend: {single: {}}}
- {spec: {color: pink}, refused: pink}
