- id: crdsmith-check
  name: crdsmith check
  description: Fails if the committed output of crdsmith is stale. Needs crdsmith on PATH.
  entry: crdsmith check
  language: system
  pass_filenames: false
  always_run: true
- id: crdsmith-generate
  name: crdsmith generate
  description: Brings the output of crdsmith up to date. Needs crdsmith on PATH.
  entry: crdsmith generate
  language: system
  pass_filenames: false
  always_run: true
