pub mod diff {
    pub use crate::commands::diff::{
        Baseline, Change, ChangeLocation as Place, Snapshot, Verdict, compare, judge, markdown,
    };
    pub use crate::model::change_rule::{Rule, Severity, Victim};
}

pub mod idioms {
    pub use crate::passes::idioms::recognise;
}
