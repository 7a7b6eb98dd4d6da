//! `[feature-sets]`. A gate is named both there and in the source, and a typo in either would hide a field.

use std::collections::BTreeSet;

use crdsmith_markers::suggest::closest;

use crate::config::{Config, DEFAULT_SET};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::Api;

/// Reports the gates that no feature set turns on, those that guard nothing, and sets whose schemas pass the size limit.
pub fn check_gates(api: &Api, config: &Config, diagnostics: &Diagnostics) {
    let other_sets = config.feature_sets.keys().filter(|set| *set != DEFAULT_SET).count();
    diagnostics.extend(api.check_total_size(1 + other_sets).err());

    let used = api.gates();
    let used_names: BTreeSet<_> = used.iter().map(|gate| gate.name.as_str()).collect();
    let listed = config.feature_sets.iter().flat_map(|(set, gates)| gates.iter().map(move |gate| (gate.as_str(), set)));
    let (known, unused): (Vec<_>, Vec<_>) = listed.partition(|(gate, _)| used_names.contains(gate));
    let known: BTreeSet<_> = known.into_iter().map(|(gate, _)| gate).collect();
    let mut misspelt = BTreeSet::new();
    for gate in used.iter().filter(|gate| !known.contains(gate.name.as_str())) {
        let message = format!("no feature set turns on the gate `{}`, so what it guards is in no CRD", gate.name);
        let diagnostic = match closest(&gate.name, unused.iter().map(|(name, _)| *name)) {
            Some(similar) => {
                misspelt.insert(similar);
                Diagnostic::of(Code::UnknownGate, message)
                    .help(format!("crdsmith.toml has `{similar}`: use one spelling in both"))
            }
            None => Diagnostic::of(Code::GateInNoSet, message)
                .suggest(&gate.name, known.iter().copied())
                .help(format!("under [feature-sets] in crdsmith.toml, add {:?} to a set's list", gate.name)),
        };
        diagnostics.push(diagnostic.at(gate.origin));
    }
    for (gate, set) in unused.iter().filter(|(gate, _)| !misspelt.contains(gate)) {
        let message = format!("the feature set `{set}` turns on `{gate}`, but nothing is behind that gate");
        let warning = Diagnostic::of(Code::UnusedGate, message).at(config.origin(&["feature-sets", set]));
        diagnostics.push(
            warning.suggest(gate, used_names.iter().copied()).help("remove it from the set, or put a field behind it"),
        );
    }
}
