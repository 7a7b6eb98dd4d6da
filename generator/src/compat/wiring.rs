pub mod conventions {
    pub use crate::passes::conventions::*;
}

pub mod declared {
    pub use crate::model::declared::*;
}

pub mod relations {
    pub use crate::passes::relations::*;
}

pub mod wire {
    pub use crate::passes::wire::*;
}
