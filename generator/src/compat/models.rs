pub mod controller_gen {
    pub use crate::passes::controller_gen::{apply, constraints_of, default_of, integer_or_string};
}

pub mod lift {
    use crdsmith_schemas::Crd;

    use crate::diagnostics::Diagnostics;
    use crate::model::Api;
    pub use crate::passes::lift::{add_kinds as add_crds_as_written, add_schema};
    use crate::passes::{idioms, lift};

    pub fn add_crds(api: &mut Api, crds: &[Crd], diagnostics: &Diagnostics) {
        let first = api.kinds.len();
        lift::add_kinds(api, crds, diagnostics);
        idioms::recognise(api, first);
    }
}

pub mod lower {
    use std::collections::BTreeSet;

    use crdsmith_schemas::{Crd, Release};

    pub use crate::config::checks::check_gates;
    use crate::diagnostics::Diagnostics;
    use crate::model::Api;
    use crate::passes::{lower, version_losses};

    pub fn crds(api: &Api, gates: &BTreeSet<String>, release: Release, diagnostics: &Diagnostics) -> Vec<Crd> {
        let crds = lower::to_crds(&api.with_gates(gates), release, diagnostics);
        version_losses::check(&crds, diagnostics);
        crds
    }
}

pub mod model {
    use crdsmith_schemas::{Origin, Schema};

    pub use crate::model::UnionKind as Demand;
    use crate::model::{Case, Constraints};
    pub use crdsmith_schemas::RESOURCE_FIELDS as ENVELOPE;

    pub fn is_blank(node: &Schema) -> bool {
        node.is_empty()
    }

    #[doc(hidden)]
    impl Case {
        pub fn demands_nothing(&self) -> bool {
            self.is_unconstrained()
        }
    }

    #[doc(hidden)]
    impl Constraints {
        pub fn origin_of(&self, keyword: &str, fallback: Origin) -> Origin {
            self.origins.get(keyword).copied().unwrap_or_default().or(fallback)
        }
    }
}
