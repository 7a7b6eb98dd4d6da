- {old: {class: a, free: a}, spec: {class: a, free: b}}
- {old: {}, spec: {class: null}}
- {old: {class: a}, spec: {class: b}, refused: "spec.class: Forbidden: class is immutable"}
- {old: {}, spec: {class: a}, refused: class is immutable}
- {old: {class: a}, spec: {}, refused: class is immutable}
- {old: {class: a}, spec: {class: null}, refused: class is immutable}

- {old: {}, spec: {owner: a}}
- {old: {owner: null}, spec: {owner: a}}
- {old: {owner: a}, spec: {owner: b}, refused: owner is immutable once it is set}
- {old: {owner: a}, spec: {}, refused: owner is immutable once it is set}

- {old: {storage: {disk.example.com/medium: a}}, spec: {storage: {disk.example.com/medium: a, size: 1}}}
- {old: {}, spec: {storage: {size: 1}}}
- {old: {storage: {disk.example.com/medium: a}}, spec: {}, refused: medium is immutable}
- {old: {storage: {disk.example.com/medium: a}}, spec: {storage: null}, refused: medium is immutable}
- {old: {}, spec: {storage: {disk.example.com/medium: a}}, refused: medium is immutable}

- {old: {id: a, zones: [a, b]}, spec: {id: a, zones: [a, b], free: a}}
- {old: {id: a}, spec: {id: b}, refused: id is immutable}
- {old: {zones: [a, b]}, spec: {zones: [b, a]}, refused: zones is immutable}

- {old: {members: [{name: a, zone: x}]}, spec: {members: [{name: b, zone: z}, {name: a, zone: x}]}}
- {old: {members: [{name: a, zone: x}]}, spec: {members: []}}
- {old: {members: [{name: a, zone: x}]}, spec: {members: [{name: a}]}, refused: zone is immutable}
- {old: {pools: {a: {name: a, zone: x}}}, spec: {pools: {a: {name: b, zone: x}, c: {name: c, zone: z}}}}
- {old: {pools: {a: {name: a}}}, spec: {pools: {a: {name: a, zone: x}}}, refused: zone is immutable}
- {old: {pins: {a: x}}, spec: {pins: {a: x, b: z}}}
- {old: {pins: {a: x}}, spec: {pins: {a: z}}, refused: the value is immutable}

- {old: {raw: {a: {b: 1}}}, spec: {raw: {a: {b: 1}}, free: a}}
- {old: {raw: {a: {b: 1}}}, spec: {raw: {a: {b: 2}}}, refused: raw is immutable}
