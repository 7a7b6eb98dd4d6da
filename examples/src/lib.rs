//! The example APIs of crdsmith's manual. `make generate` turns them into `generated/`.

pub mod budget;
pub mod etcd;
#[path = "../../generated/rust/example_api.rs"]
pub mod generated;
pub mod infrastructure;
pub mod redis;
pub mod topology;
