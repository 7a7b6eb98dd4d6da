name: Infrastructure
crdName: infrastructures.config.example.com
tests:
  onCreate:
  - name: Create discards the status
    initial: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
      status: {controlPlaneTopology: External}
    expected: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
  onUpdate:
  - name: Both topologies default to HighlyAvailable
    initial: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
    updated: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
      status: {}
    expected: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
      status: {controlPlaneTopology: HighlyAvailable, infrastructureTopology: HighlyAvailable}
  - name: The control plane can be external
    initial: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
    updated: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
      status: {controlPlaneTopology: External, infrastructureTopology: SingleReplica}
  - name: The control plane can be a single replica
    initial: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
    updated: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
      status: {controlPlaneTopology: SingleReplica, infrastructureTopology: HighlyAvailable}
  - name: The infrastructure cannot be external
    initial: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
    updated: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
      status: {infrastructureTopology: External}
    expectedStatusError: 'status.infrastructureTopology: Unsupported value: "External": supported values: "HighlyAvailable", "SingleReplica"'
  - name: There is no other topology
    initial: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
    updated: |
      apiVersion: config.example.com/v1
      kind: Infrastructure
      spec: {}
      status: {controlPlaneTopology: Dual}
    expectedStatusError: 'status.controlPlaneTopology: Unsupported value: "Dual"'
