//! End-to-end tests, and the harness that starts etcd and kube-apiserver.
