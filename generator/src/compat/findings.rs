pub mod sources {
    pub use crate::diagnostics::{MAX_FILE_BYTES, Source, Sources};
}
