pub mod controller_gen {
    pub use crate::passes::controller_gen::*;
}

pub mod lift {
    pub use crate::passes::lift::*;
}

pub mod lower {
    pub use crate::passes::lower::*;
}
