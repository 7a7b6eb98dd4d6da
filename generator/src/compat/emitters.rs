pub mod import {
    pub use crate::commands::import::*;
}
