- spec: {color: red}
- {spec: {color: null}, stored: {}}
- {spec: {color: Red}, refused: 'supported values: "red", "green", "blue"'}
- spec: {protocol: Tcp, region: North}
- spec: {protocol: Unknown, region: Moon}
- {spec: {protocol: Quic}, refused: 'supported values: "Tcp", "Udp", "Unknown"'}
- {spec: {region: 1}, refused: spec.region}

- spec: {external: {git: {url: a, depth: 1}}}
- spec: {external: {inline: a}}
- spec: {external: {secret: null}}
- spec: {external: {empty: {}}}
- {spec: {external: {}}, refused: oneOf}
- {spec: {external: {inline: a, empty: {}}}, refused: oneOf}
- {spec: {external: {inline: a, secret: null}}, refused: oneOf}
- {spec: {external: {git: {}}}, refused: "spec.external.git.url: Required value"}

- spec: {internal: {type: Memory}}
- spec: {internal: {type: Disk, path: /a}}
- spec: {internal: {type: Disk, path: /a, sync: true}}
- spec: {internal: {type: Bucket, name: a, path: null, auth: anonymous}}
- spec: {internal: {type: Bucket, name: a, metadata: b, auth: access-key, key-id: c}}
- spec: {internal: {type: Custom, settings: null}}
- spec: {internal: {type: Custom, settings: {a: 1}}}
- {spec: {internal: {}}, refused: "spec.internal.type: Required value"}
- {spec: {internal: {type: Tape}}, refused: Unsupported value}
- {spec: {internal: {type: Disk}}, refused: spec.internal}
- {spec: {internal: {type: Disk, path: null}}, refused: spec.internal}
- {spec: {internal: {type: Memory, path: /a}}, refused: spec.internal}
- {spec: {internal: {type: Disk, path: /a, metadata: b}}, refused: spec.internal}
- {spec: {internal: {type: Bucket, name: a, auth: access-key}}, refused: spec.internal}
- {spec: {internal: {type: Bucket, name: a, auth: anonymous, key-id: c}}, refused: spec.internal}
- {spec: {internal: {type: Custom}}, refused: spec.internal}

- spec: {open: {kind: Scaled, replicas: 1}}
- spec: {open: {kind: Paused}}
- spec: {open: {kind: Other}}
- {spec: {open: {kind: Restarted}}, refused: Unsupported value}
- {spec: {open: {kind: Scaled}}, refused: "when kind is Scaled, replicas must be set"}
- {spec: {open: {kind: Paused, replicas: 1}}, refused: "when kind is Paused, replicas must not be set"}

- spec: {closed: {unit: Seconds, seconds: null}}
- spec: {closed: {unit: Bytes, bytes: 1}}
- {spec: {closed: {unit: Seconds, bytes: null}}, refused: spec.closed}

- spec: {adjacent: {do: Wait}}
- spec: {adjacent: {do: Scale, with: {replicas: 1}}}
- spec: {adjacent: {do: Move, with: {zone: a, replicas: null}}}
- spec: {adjacent: {do: Other}}
- {spec: {adjacent: {do: Dance}}, refused: Unsupported value}
- {spec: {adjacent: {do: Wait, with: {}}}, refused: "when do is Wait, with must not be set"}
- {spec: {adjacent: {do: Scale}}, refused: "when do is Scale, with must be set"}
- {spec: {adjacent: {do: Scale, with: {}}}, refused: with.replicas must be set}
- {spec: {adjacent: {do: Scale, with: {replicas: 1, zone: a}}}, refused: with.zone must not be set}
- {spec: {adjacent: {do: Other, with: {zone: a}}}, refused: with must not be set}
- spec: {adjacentScalars: {type: Hard, value: 1}}
- spec: {adjacentScalars: {type: Soft, value: null}}
- spec: {adjacentScalars: {type: Soft}}
- spec: {adjacentScalars: {type: None}}
- {spec: {adjacentScalars: {type: Hard, value: null}}, refused: value must be set}
- {spec: {adjacentScalars: {type: None, value: 1}}, refused: value must not be set}

- spec: {untagged: {name: a, cluster: b, port: 1}}
- spec: {untagged: {name: a, uid: b}}
- spec: {untagged: {selector: a, name: b}}
- {spec: {untagged: {name: a}}, refused: anyOf}
- spec: {untaggedClosed: {path: a, mode: null}}
- spec: {untaggedClosed: {name: a}}
- {spec: {untaggedClosed: {name: a, path: b}}, refused: spec.untaggedClosed}
- {spec: {untaggedClosed: {name: a, mode: null}}, refused: spec.untaggedClosed}

- spec: {intOrString: 80, countOrWord: 255}
- spec: {intOrString: http, countOrWord: red}
- {spec: {intOrString: 65536}, refused: spec.intOrString}
- {spec: {intOrString: {}}, refused: spec.intOrString}
- {spec: {countOrWord: pink}, refused: spec.countOrWord}

- spec: {deep: [{a: [{type: Memory}, {type: Disk, path: /a}, {type: Bucket, name: a, path: null, auth: anonymous}]}]}
- {spec: {deep: [{a: [{type: Disk}]}]}, refused: "spec.deep[0]"}
- {spec: {deep: [{a: [{type: Memory, name: a}]}]}, refused: "spec.deep[0]"}
