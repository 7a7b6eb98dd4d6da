use crdsmith_schemas::Origin;

pub use crate::config::Allowance;
use crate::diagnostics::{Diagnostic, Diagnostics};

pub mod sources {
    pub use crate::diagnostics::{MAX_FILE_BYTES, Source, Sources};
}

impl Allowance {
    #[doc(hidden)]
    pub fn covers(&self, diagnostic: &Diagnostic) -> bool {
        self.to_filter(Origin::default()).matches(diagnostic)
    }
}

impl Diagnostics {
    #[doc(hidden)]
    pub fn allow(&self, allowances: &[Allowance]) {
        for allowance in allowances {
            self.add_filter(allowance.to_filter(Origin::default()));
        }
    }
}
