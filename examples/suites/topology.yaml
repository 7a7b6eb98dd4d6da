name: Topology
crdName: topologies.topology.example.com
tests:
  onCreate:
  - name: No override is needed
    initial: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec: {}
  - name: Each affinity can be overridden
    initial: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: disk
                  operator: In
                  values: [ssd]
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector:
                matchLabels: {app: redis}
              topologyKey: kubernetes.io/hostname
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 50
              podAffinityTerm:
                labelSelector:
                  matchLabels: {app: redis}
                topologyKey: kubernetes.io/hostname
  - name: Constraints can share one half of their key
    initial: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec:
        topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
  - name: Constraints cannot share their whole key
    initial: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec:
        topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
        - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
    expectedError: 'spec.topologySpreadConstraints[1]: Duplicate value'
  onUpdate:
  - name: The status holds conditions
    initial: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec: {}
    updated: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec: {}
      status:
        conditions:
        - {type: Ready, status: 'True', reason: Applied, message: '', lastTransitionTime: '2025-01-01T00:00:00Z'}
  - name: There is one condition of a type
    initial: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec: {}
    updated: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec: {}
      status:
        conditions:
        - {type: Ready, status: 'True', reason: Applied, message: '', lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: Ready, status: 'False', reason: Applied, message: '', lastTransitionTime: '2025-01-01T00:00:00Z'}
    expectedStatusError: 'status.conditions[1]: Duplicate value: {"type":"Ready"}'
  - name: A condition is True, False or Unknown
    initial: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec: {}
    updated: |
      apiVersion: topology.example.com/v1beta1
      kind: Topology
      spec: {}
      status:
        conditions:
        - {type: Ready, status: Maybe, reason: Applied, message: '', lastTransitionTime: '2025-01-01T00:00:00Z'}
    expectedStatusError: 'status.conditions[0].status: Unsupported value: "Maybe"'
