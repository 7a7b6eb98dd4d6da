- spec: {size: 1Gi, timeout: 1h30m}
- spec: {size: null, timeout: 1.5s}
- {spec: {size: banana}, refused: spec.size}
- {spec: {timeout: 1d}, refused: spec.timeout}
- {spec: {volume: {size: null}}, stored: {volume: {size: 1Gi}}}
- spec: {raw: {a: {b: [{c: 1}]}}}
- spec: {template: {name: a, namespace: b, labels: {c: d}, annotations: {e: f}, finalizers: [g]}}
- {spec: {template: {name: a, uid: b}}, stored: {template: {name: a}}}
- spec:
    conditions: [&ready {type: Ready, status: "True", reason: Fine, message: "", lastTransitionTime: "2030-01-02T03:04:05Z"}]
- {spec: {conditions: [*ready, *ready]}, refused: Duplicate value}
- spec:
    conditions: [{type: Ready, status: Maybe, reason: Fine, message: "", lastTransitionTime: "2030-01-02T03:04:05Z"}]
  refused: Unsupported value
- spec: {tolerations: [{key: a, effect: NoSchedule}, {effect: ""}]}
- {spec: {tolerations: [{effect: Never}]}, refused: Unsupported value}
- {spec: {port: {containerPort: 80, name: null, protocol: null}}, stored: {port: {containerPort: 80, protocol: TCP}}}
- spec: {resources: {limits: {cpu: 500m}, claims: [{name: a}]}}
- {spec: {resources: {claims: [{name: a}, {name: a}]}}, refused: Duplicate value}
- spec: {claim: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {volumeName: b}}}
- {spec: {claim: {kind: Pod}}, refused: spec.claim.kind}
