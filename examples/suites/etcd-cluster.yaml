name: EtcdCluster
crdName: etcdclusters.etcd.example.com
tests:
  onCreate:
  - name: A version is enough, and storage is there by default
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
    expected: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        replicas: 3
        storage: {size: 1Gi, medium: ''}
  - name: A cluster on disk can have no replicas
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        replicas: 0
        tls: {issuerName: ca}
        storage: {size: 1Gi, medium: ''}
  - name: The core types are stored as they are given
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        replicas: 3
        tls: {secretName: etcd}
        storage: {size: 1Gi, medium: Memory}
        tolerations:
        - {key: etcd, operator: Exists, effect: NoSchedule}
        resources:
          requests: {cpu: 1, memory: 1Gi}
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: disk
                  operator: In
                  values: [ssd]
        topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
  - name: The version is required
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {}
    expectedError: 'spec.version: Required value'
  - name: The version has three numbers
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: '3.6'}
    expectedError: 'spec.version in body should match'
  - name: Replicas are not negative
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4, replicas: -1}
    expectedError: 'spec.replicas in body should be greater than or equal to 0'
  - name: A cluster in memory has replicas
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        replicas: 0
        storage: {medium: Memory}
    expectedError: 'cannot be scaled to zero'
  - name: The medium is empty or Memory
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        storage: {medium: Tape}
    expectedError: 'spec.storage.medium: Unsupported value: "Tape"'
  - name: TLS needs a secret or an issuer
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        tls: {}
    expectedError: 'exactly one of'
  - name: TLS cannot have both
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        tls: {secretName: etcd, issuerName: ca}
    expectedError: 'exactly one of'
  onUpdate:
  - name: Storage can grow
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        replicas: 3
        storage: {size: 2Gi, medium: ''}
  - name: The same size can be spelt another way
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        replicas: 3
        storage: {size: 1024Mi, medium: ''}
  - name: Storage cannot shrink
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        storage: {size: 512Mi}
    expectedError: 'never shrink'
  - name: Storage cannot shrink back to its default
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        storage: {size: 2Gi}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
    expectedError: 'never shrink'
  - name: The medium cannot change
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        storage: {medium: Memory}
    expectedError: 'immutable'
  - name: The storage class cannot change
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        storage: {storageClassName: fast}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        storage: {storageClassName: slow}
    expectedError: 'immutable'
  - name: The storage class cannot be added
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        storage: {storageClassName: fast}
    expectedError: 'immutable'
  - name: The storage class cannot go with its parent
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        storage: {storageClassName: fast}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
    expectedError: 'immutable'
  - name: A cluster in memory cannot be scaled to zero
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        storage: {medium: Memory}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        replicas: 0
        storage: {medium: Memory}
    expectedError: 'cannot be scaled to zero'
  - name: The status mirrors the spec, but not its TLS
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
    updated: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec: {version: 3.6.4}
      status:
        readyMembers: 3
        selector: app=etcd
        conditions:
        - {type: Ready, status: 'True', reason: Applied, message: '', lastTransitionTime: '2025-01-01T00:00:00Z'}
        observed:
          version: 3.6.4
          tolerations:
          - {key: etcd, operator: Exists, effect: NoSchedule}
          tls: {issuerName: ca}
    expected: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdCluster
      spec:
        version: 3.6.4
        replicas: 3
        storage: {size: 1Gi, medium: ''}
      status:
        readyMembers: 3
        selector: app=etcd
        conditions:
        - {type: Ready, status: 'True', reason: Applied, message: '', lastTransitionTime: '2025-01-01T00:00:00Z'}
        observed:
          version: 3.6.4
          tolerations:
          - {key: etcd, operator: Exists, effect: NoSchedule}
