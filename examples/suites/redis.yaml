name: Redis
crdName: redises.apps.example.com
tests:
  onCreate:
  - name: An empty spec gets the defaults
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {}
    expected: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {replicas: 2, size: 1Gi, version: v8, resourcesPreset: nano, authEnabled: true}
  - name: Every setting is stored as it is given
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec:
        replicas: 1
        size: 10Gi
        version: v7
        resourcesPreset: small
        authEnabled: false
        storageClass: fast
        resources: {cpu: 500m, memory: 1Gi}
  - name: Each kind of pod has its own affinity, and an unset rule stays absent
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec:
        replicas: 2
        size: 1Gi
        version: v8
        resourcesPreset: nano
        authEnabled: true
        affinity:
          redis:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: disk
                    operator: In
                    values: [ssd]
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 50
                podAffinityTerm:
                  labelSelector:
                    matchLabels: {app: redis}
                  topologyKey: kubernetes.io/hostname
          sentinel:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - labelSelector:
                  matchLabels: {app: redis}
                topologyKey: kubernetes.io/hostname
  - name: There is at least one replica
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {replicas: 0}
    expectedError: 'spec.replicas in body should be greater than or equal to 1'
  - name: The version is v8 or v7
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {version: v6}
    expectedError: 'spec.version: Unsupported value: "v6"'
  - name: The preset is one of three
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {resourcesPreset: huge}
    expectedError: 'supported values: "nano", "micro", "small"'
  - name: The size is a quantity
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {size: large}
    expectedError: 'spec.size: Invalid value: "large"'
  - name: Resources are quantities
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec:
        resources: {memory: 1GB}
    expectedError: 'spec.resources.memory: Invalid value: "1GB"'
  - name: An affinity term needs its topology key
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec:
        affinity:
          redis:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - {}
    expectedError: 'topologyKey: Required value'
  onUpdate:
  - name: Other fields can change beside the storage class
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {storageClass: fast}
    updated: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {storageClass: fast, replicas: 5}
    expected: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {replicas: 5, size: 1Gi, version: v8, resourcesPreset: nano, authEnabled: true, storageClass: fast}
  - name: The storage class cannot change
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {storageClass: fast}
    updated: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {storageClass: slow}
    expectedError: 'immutable'
  - name: The storage class cannot be added
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {}
    updated: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {storageClass: fast}
    expectedError: 'immutable'
  - name: The storage class cannot be removed
    initial: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {storageClass: fast}
    updated: |
      apiVersion: apps.example.com/v1alpha1
      kind: Redis
      spec: {}
    expectedError: 'immutable'
