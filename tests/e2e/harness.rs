use std::net::TcpStream;

use crdsmith_tests::{Run, Server};

#[test]
fn a_server_serves_kubectl_and_is_gone_once_dropped() {
    let server = Server::start();
    server.kubectl().args(["get", "namespaces"]).run().succeeds().says("default");
    let (address, kubeconfig) = (server.url.replace("https://", ""), server.kubeconfig());
    drop(server);
    assert!(TcpStream::connect(address).is_err());
    assert!(!kubeconfig.exists());
}
