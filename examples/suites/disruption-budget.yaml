name: DisruptionBudget
crdName: disruptionbudgets.policy.example.com
tests:
  onCreate:
  - name: A limit can be zero
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec:
        minAvailable: 0
        selector:
          matchLabels: {app: web}
  - name: A limit can be 0%
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {maxUnavailable: 0%}
  - name: A limit can be 100%
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {minAvailable: 100%}
  - name: Expressions come with and without values
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec:
        maxUnavailable: 1
        selector:
          matchExpressions:
          - key: tier
            operator: In
            values: [web]
          - {key: app, operator: Exists}
  - name: One limit must be set
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {}
    expectedError: 'exactly one of'
  - name: Only one limit can be set
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {minAvailable: 1, maxUnavailable: 1}
    expectedError: 'exactly one of'
  - name: A limit is not negative
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {minAvailable: -1}
    expectedError: 'spec.minAvailable: Invalid value'
  - name: A limit is not over 100%
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {maxUnavailable: 101%}
    expectedError: 'spec.maxUnavailable: Invalid value'
  - name: A string is a percentage
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {minAvailable: '5'}
    expectedError: 'spec.minAvailable: Invalid value'
  - name: A number is whole
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {minAvailable: 1.5}
    expectedError: 'spec.minAvailable: Invalid value'
  onUpdate:
  - name: Labels can change
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {minAvailable: 1}
    updated: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      metadata:
        labels: {team: web}
      spec: {minAvailable: 1}
  - name: The limit cannot change
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {minAvailable: 1}
    updated: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {minAvailable: 2}
    expectedError: 'immutable'
  - name: A selector cannot be added
    initial: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec: {minAvailable: 1}
    updated: |
      apiVersion: policy.example.com/v1
      kind: DisruptionBudget
      spec:
        minAvailable: 1
        selector:
          matchLabels: {app: web}
    expectedError: 'immutable'
