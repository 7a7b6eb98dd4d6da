name: EtcdMember
crdName: etcdmembers.etcd.example.com
tests:
  onCreate:
  - name: A member mirrors what its cluster observed, but not the replicas
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdMember
      spec:
        clusterName: main
        version: 3.6.4
        replicas: 3
        storage: {size: 1Gi, medium: ''}
        tolerations:
        - {key: etcd, operator: Exists, effect: NoSchedule}
    expected: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdMember
      spec:
        clusterName: main
        version: 3.6.4
        storage: {size: 1Gi, medium: ''}
        tolerations:
        - {key: etcd, operator: Exists, effect: NoSchedule}
  - name: A member names its cluster
    initial: |
      apiVersion: etcd.example.com/v1alpha2
      kind: EtcdMember
      spec: {version: 3.6.4}
    expectedError: 'spec.clusterName: Required value'
