- spec: {only: blue, except: {a: [green, null]}}
- {spec: {only: green}, refused: 'supported values: "red", "blue"'}
- {spec: {except: {a: [red]}}, refused: 'supported values: "green", "blue"'}
- spec: {open: Unknown, shut: Tcp}
- {spec: {open: Udp}, refused: spec.open}
- {spec: {shut: Quic}, refused: spec.shut}
- spec: {inside: {from: red, to: green}}
- {spec: {inside: {from: red, to: red}}, refused: spec.inside.to}
- spec: {source: {inline: a}, store: {type: Disk, path: /a}}
- {spec: {source: {empty: {}}}, refused: oneOf}
- {spec: {store: {type: Custom, settings: 1}}, refused: Unsupported value}
- {spec: {store: {type: Disk}}, refused: "when type is Disk, path must be set"}

- spec: {exactly: {secret-name: a}, atMost: {}, atLeast: {a: 1, b: 2}}
- spec: {exactly: {secret-name: null, in: a}, atMost: {a: null, b: [1]}, atLeast: {a: null, b: 2}}
- {spec: {exactly: {}}, refused: "exactly one of secret-name, in must be set"}
- {spec: {exactly: {in: null}}, refused: exactly one of}
- {spec: {exactly: {secret-name: a, in: b}}, refused: exactly one of}
- {spec: {atMost: {a: 1, b: [1]}}, refused: "at most one of a, b may be set"}
- {spec: {atLeast: {a: null}}, refused: "at least one of a, b must be set"}

- spec: {oddMembers: {anything: [1], 2nd: null}}
- spec: {oddMembers: {anything: null, 2nd: 1}}
- spec: {oddMembers: {metadata: 1}}
- {spec: {oddMembers: {2nd: 1, metadata: null}}, stored: {oddMembers: {2nd: 1}}}
- {spec: {oddMembers: {anything: null}}, refused: oneOf}
- {spec: {oddMembers: {2nd: 1, metadata: 1}}, refused: oneOf}

- spec: {deep: [{k: [{a: 1, b: null, g: null}, {b: 1}, {f: 1, g: 1}]}]}
- {spec: {deep: [{k: [{a: null, g: 1}]}]}, refused: "spec.deep[0]"}
- {spec: {deep: [{k: [{a: 1, b: 1}]}]}, refused: "spec.deep[0]"}
- {spec: {deep: [{k: [{a: 1, g: 1}]}]}, refused: "spec.deep[0]"}
- {spec: {deep: [{k: [{c: 1}]}]}, refused: "spec.deep[0]"}

- spec: {both: {in: a, b: 1}}
- spec: {both: {in: a, b: 1, min: 1, max: 2}}
- {spec: {both: {b: 1}}, refused: exactly one of}
- {spec: {both: {in: a}}, refused: at least one of}
- {spec: {both: {in: a, b: 1, min: 1}}, refused: "min, max must be set"}
- {spec: {both: {in: a, b: 1, min: 2, max: 1}}, refused: min is above max}

- spec: {scaling: {mode: "Off"}}
- spec: {scaling: {mode: Auto, min: 1, max: 2}}
- spec: {scaling: {mode: Pinned, in: a}}
- {spec: {scaling: {mode: Auto, min: 2, max: 1}}, refused: min is above max}
- {spec: {scaling: {mode: Pinned}}, refused: "when mode is Pinned, min, max must not be set and exactly one of"}
