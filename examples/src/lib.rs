//! The example APIs of crdsmith's manual. `make generate` turns them into `generated/`.

pub mod budget;
pub mod etcd;
pub mod infrastructure;
pub mod redis;
pub mod topology;
