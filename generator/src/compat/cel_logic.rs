pub mod diff {
    pub use crate::commands::diff::*;
    pub use crate::model::change_rule::{Rule, Severity, Victim};
}

pub mod idioms {
    pub use crate::passes::idioms::*;
}
