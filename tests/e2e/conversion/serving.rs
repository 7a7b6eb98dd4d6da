//! `crdsmith::Webhook` as an HTTPS server.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crdsmith::Webhook;
use crdsmith_tests::{Project, Run, crypto_provider, repository, tool};
use example_api::generated::converter;
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::json;
use tokio::sync::oneshot;

const MAX_BODY_BYTES: usize = 1000;

struct Running {
    address: SocketAddr,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<io::Result<()>>,
}

fn start(mounted: &Project) -> Running {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (stop, stopped)) = (listener.local_addr().unwrap(), oneshot::channel());
    let webhook = Webhook::new(converter(), mounted.root()).listener(listener).max_body_bytes(MAX_BODY_BYTES);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let thread = thread::spawn(move || runtime.block_on(webhook.serve_until(async { stopped.await.unwrap_or(()) })));
    Running { address, stop, thread }
}

/// Writes these files of a new key pair, and returns its certificate.
fn issue(mounted: &Project, files: &[&str]) -> CertificateDer<'static> {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    for file in files {
        mounted
            .write(file, if *file == "tls.crt" { identity.cert.pem() } else { identity.signing_key.serialize_pem() });
    }
    identity.cert.der().clone()
}

impl Running {
    fn connect(&self, trusted: &CertificateDer<'static>) -> StreamOwned<ClientConnection, TcpStream> {
        let mut roots = RootCertStore::empty();
        roots.add(trusted.clone()).unwrap();
        let config = ClientConfig::builder_with_provider(crypto_provider()).with_safe_default_protocol_versions();
        let config = Arc::new(config.unwrap().with_root_certificates(roots).with_no_client_auth());
        let session = ClientConnection::new(config, self.address.ip().into()).unwrap();
        StreamOwned::new(session, TcpStream::connect(self.address).unwrap())
    }

    fn request(&self, trusted: &CertificateDer<'static>, start: &str, body: &str) -> io::Result<String> {
        let mut stream = self.connect(trusted);
        stream.write_all(format!("{}\r\n{body}", head(start, body)).as_bytes())?;
        io::read_to_string(stream)
    }
}

fn head(start: &str, body: &str) -> String {
    format!("{start} HTTP/1.1\r\nHost: webhook\r\nConnection: close\r\nContent-Length: {}\r\n", body.len())
}

fn review() -> String {
    let object = json!({"apiVersion": "etcd.example.com/v1alpha1", "kind": "EtcdCluster", "metadata": {"name": "a"}});
    json!({"request": {"uid": "1", "desiredAPIVersion": "etcd.example.com/v1alpha2", "objects": [object]}}).to_string()
}

#[test]
fn each_request_gets_its_status() {
    let mounted = Project::empty();
    let (trusted, webhook) = (issue(&mounted, &["tls.crt", "tls.key"]), start(&mounted));
    for (start, body, status, text) in [
        ("GET /healthz", String::new(), 200, "ok"),
        ("GET /convert", String::new(), 404, "POST a ConversionReview"),
        ("POST /convert", format!("{:MAX_BODY_BYTES$}", review()), 200, r#""status":"Success""#),
        ("POST /convert", format!("{:MAX_BODY_BYTES$} ", review()), 413, "over 1000 bytes"),
        ("POST /", "{}".into(), 200, r#""status":"Failure""#),
        ("POST /", "{".into(), 400, "not JSON"),
    ] {
        let response = webhook.request(&trusted, start, &body).unwrap();
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")) && response.contains(text), "{start}: {response}");
    }
}

#[test]
fn a_new_certificate_is_used_once_its_key_is_there() {
    let mounted = Project::empty();
    let (first, webhook) = (issue(&mounted, &["tls.crt", "tls.key"]), start(&mounted));
    let is_served = |certificate| webhook.request(certificate, "GET /healthz", "").is_ok();
    assert!(is_served(&first));
    let keyless = issue(&mounted, &["tls.crt"]);
    assert!(is_served(&first) && !is_served(&keyless));
    let second = issue(&mounted, &["tls.crt", "tls.key"]);
    assert!(is_served(&second) && !is_served(&first));
}

#[test]
fn it_does_not_start_without_a_certificate_and_its_key() {
    let mounted = Project::empty();
    let error = || start(&mounted).thread.join().unwrap().unwrap_err().to_string();
    assert!(error().starts_with(&format!("cannot load {}", mounted.path("tls.crt").display())));
    mounted.write("tls.crt", "text");
    assert!(error().ends_with("it holds no certificate in PEM"));
    issue(&mounted, &["tls.crt"]);
    issue(&mounted, &["tls.key"]);
    assert!(error().contains("tls.key: it is not a key for tls.crt"));
}

#[test]
fn an_open_request_is_answered_before_it_stops() {
    let mounted = Project::empty();
    let (trusted, webhook) = (issue(&mounted, &["tls.crt", "tls.key"]), start(&mounted));
    let mut stream = webhook.connect(&trusted);
    write!(stream, "{}Expect: 100-continue\r\n\r\n", head("POST /", &review())).unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

    webhook.stop.send(()).unwrap();
    thread::sleep(std::time::Duration::from_millis(200));
    assert!(!webhook.thread.is_finished());
    stream.write_all(review().as_bytes()).unwrap();
    assert!(io::read_to_string(stream).unwrap().contains(r#""status":"Success""#));
    webhook.thread.join().unwrap().unwrap();
}

#[test]
fn only_the_feature_adds_dependencies() {
    let dependencies = |features: &[&str]| {
        let mut tree = tool("cargo");
        tree.current_dir(repository()).args(["tree", "--offline", "--package=crdsmith", "--edges=normal"]);
        let listed = tree.args(["--depth=1", "--prefix=none"]).args(features).run().succeeds().stdout;
        listed.lines().skip(1).map(|line| line.split(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(dependencies(&[]), ["crdsmith-derive", "crdsmith-markers", "schemars", "serde", "serde_json"]);
    assert!(dependencies(&["--features=webhook"]).contains(&"hyper".to_owned()));
}
