use std::collections::HashSet;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crdsmith_schemas::Release;
use serde_json::{Value, json};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::process::start_until_dropped;
use crate::{repository, tool, yaml};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const TIMEOUT: Duration = Duration::from_secs(180);

/// etcd and kube-apiserver on free loopback ports. They stop when this is dropped or the process ends.
pub struct Server {
    pub url: String,
    /// The bearer token of a user in `system:masters`.
    pub token: String,
    dir: PathBuf,
    agent: ureq::Agent,
    processes: Vec<Child>,
    installed_examples: Mutex<HashSet<String>>,
    release: OnceLock<Release>,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub body: Value,
    pub warnings: Vec<String>,
}

impl Server {
    /// The server that all tests of a run share.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Server> = LazyLock::new(Server::start);
        &SHARED
    }

    /// Starts a separate server, for a test that stops it or changes what other tests use.
    pub fn start() -> Self {
        let dir = tempfile::Builder::new().prefix("crdsmith-server-").tempdir().unwrap().keep();
        let token: String = std::iter::repeat_with(fastrand::alphanumeric).take(32).collect();
        let serving = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let file = |name: &str, text: String| {
            std::fs::write(dir.join(name), text).unwrap();
            dir.join(name).display().to_string()
        };
        let certificate = file("serving.crt", serving.cert.pem());
        let key = file("serving.key", serving.signing_key.serialize_pem());
        let public_key = file("serving.pub", serving.signing_key.public_key_pem());
        let tokens = file("tokens.csv", format!("{token},admin,admin,system:masters\n"));

        let [client_port, peer_port, port] = free_ports();
        let (clients, peers) = (format!("http://127.0.0.1:{client_port}"), format!("http://127.0.0.1:{peer_port}"));
        let etcd = [
            format!("--data-dir={}", dir.join("etcd").display()),
            format!("--listen-client-urls={clients}"),
            format!("--advertise-client-urls={clients}"),
            format!("--listen-peer-urls={peers}"),
            format!("--initial-advertise-peer-urls={peers}"),
            format!("--initial-cluster=default={peers}"),
            "--unsafe-no-fsync".to_owned(),
        ];
        let api_server = [
            format!("--etcd-servers={clients}"),
            format!("--cert-dir={}", dir.display()),
            format!("--secure-port={port}"),
            format!("--tls-cert-file={certificate}"),
            format!("--tls-private-key-file={key}"),
            format!("--token-auth-file={tokens}"),
            format!("--service-account-key-file={public_key}"),
            format!("--service-account-signing-key-file={key}"),
            "--service-account-issuer=https://127.0.0.1".to_owned(),
            "--service-cluster-ip-range=10.0.0.0/24".to_owned(),
            "--bind-address=127.0.0.1".to_owned(),
            "--advertise-address=127.0.0.1".to_owned(),
            "--endpoint-reconciler-type=none".to_owned(),
            "--authorization-mode=RBAC".to_owned(),
            "--disable-admission-plugins=ServiceAccount".to_owned(),
        ];
        let log = std::fs::File::create(dir.join("log")).unwrap();
        let processes = vec![
            start_until_dropped("kube-apiserver", &api_server, &log, &dir),
            start_until_dropped("etcd", &etcd, &log, &dir),
        ];

        let url = format!("https://127.0.0.1:{port}");
        let agent = agent_trusting(serving.cert.der());
        let server =
            Self { url, token, dir, agent, processes, installed_examples: Mutex::default(), release: OnceLock::new() };
        server.write_kubeconfig();
        server.wait_until("the server is ready", || {
            ["/readyz", "/api/v1/namespaces/default"].iter().all(|path| {
                server.try_request("GET", path, "application/json", None).is_ok_and(|response| response.is_success())
            })
        });
        server
    }

    pub fn release(&self) -> Release {
        *self.release.get_or_init(|| {
            let version = self.get("/version").accepted();
            version["gitVersion"].as_str().unwrap().split(['-', '+']).next().unwrap().parse().unwrap()
        })
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.dir.join("kubeconfig")
    }

    /// The PEM file that a client must trust.
    pub fn certificate(&self) -> PathBuf {
        self.dir.join("serving.crt")
    }

    pub fn kubectl(&self) -> Command {
        let mut kubectl = tool("kubectl");
        kubectl.env("KUBECONFIG", self.kubeconfig()).env("KUBECACHEDIR", self.dir.join("kubectl"));
        kubectl
    }

    pub fn get(&self, path: &str) -> Response {
        self.request("GET", path, "application/json", None)
    }

    pub fn delete(&self, path: &str) -> Response {
        self.request("DELETE", path, "application/json", None)
    }

    /// Creates an object, as strictly as kubectl does.
    pub fn post(&self, path: &str, object: &Value) -> Response {
        self.request("POST", &strict(path), "application/json", Some(object))
    }

    pub fn put(&self, path: &str, object: &Value) -> Response {
        self.request("PUT", &strict(path), "application/json", Some(object))
    }

    pub fn merge_patch(&self, path: &str, patch: &Value) -> Response {
        self.request("PATCH", &strict(path), "application/merge-patch+json", Some(patch))
    }

    pub fn request(&self, method: &str, path: &str, content_type: &str, body: Option<&Value>) -> Response {
        self.try_request(method, path, content_type, body).unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    /// The server's verdict on a CRD, which is not installed.
    pub fn dry_run_crd(&self, crd: &Value) -> Response {
        self.post(&format!("{CRDS}?dryRun=All"), crd)
    }

    /// Creates or replaces a CRD, and waits until it is established. Returns the server's warnings.
    #[track_caller]
    pub fn install(&self, crd: &Value) -> Vec<String> {
        let path = format!("{CRDS}/{}", crd["metadata"]["name"].as_str().expect("a CRD has a name"));
        let written = loop {
            let (mut crd, present) = (crd.clone(), self.get(&path));
            let written = if present.is_success() {
                crd["metadata"]["resourceVersion"] = present.body["metadata"]["resourceVersion"].clone();
                self.put(&path, &crd)
            } else {
                self.post(CRDS, &crd)
            };
            if written.status != 409 {
                break written;
            }
        };
        assert!(written.is_success(), "the server refused {path}: {}", written.message());
        self.wait_until(&format!("{path} is established"), || {
            let crd = self.get(&path).body;
            let mut conditions = crd["status"]["conditions"].as_array().into_iter().flatten();
            conditions.any(|condition| condition["type"] == "Established" && condition["status"] == "True")
        });
        written.warnings
    }

    /// Installs the committed CRDs of the examples, once.
    pub fn install_examples(&self) -> &Self {
        let mut installed = self.installed_examples.lock().unwrap();
        for entry in std::fs::read_dir(repository().join("generated/crds")).unwrap() {
            let path = entry.unwrap().path();
            if installed.insert(path.display().to_string()) {
                let warnings = self.install(&yaml(&std::fs::read_to_string(&path).unwrap()));
                assert!(warnings.is_empty(), "the server warns of {}: {warnings:?}", path.display());
            }
        }
        self
    }

    pub fn create_namespace(&self, name: &str) {
        self.post("/api/v1/namespaces", &json!({"metadata": {"name": name}})).accepted();
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        let deadline = Instant::now() + TIMEOUT;
        while !holds() {
            assert!(
                Instant::now() < deadline,
                "timed out waiting until {what}:\n{}",
                last_lines(&self.dir.join("log"))
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn try_request(
        &self,
        method: &str,
        path: &str,
        content_type: &str,
        body: Option<&Value>,
    ) -> Result<Response, ureq::Error> {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Content-Type", content_type)
            .body(body.map(Value::to_string).unwrap_or_default())?;
        let mut response = self.agent.run(request)?;
        let warnings = response.headers().get_all("Warning").iter();
        let warnings = warnings.map(|warning| String::from_utf8_lossy(warning.as_bytes()).into_owned()).collect();
        let text = response.body_mut().with_config().limit(u64::MAX).read_to_string()?;
        let body = serde_json::from_str(&text).unwrap_or(Value::String(text));
        Ok(Response { status: response.status().as_u16(), body, warnings })
    }

    fn write_kubeconfig(&self) {
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "clusters": [{"name": "test", "cluster": {"server": self.url, "certificate-authority": self.certificate()}}],
            "users": [{"name": "test", "user": {"token": self.token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        });
        std::fs::write(self.kubeconfig(), config.to_string()).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for process in &mut self.processes {
            // Waiting closes the child's standard input, which ends the program.
            let _ = process.wait();
        }
    }
}

impl Response {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The server's reason for a refusal.
    pub fn message(&self) -> &str {
        self.body["message"].as_str().unwrap_or_default()
    }

    /// The object as it is stored.
    #[track_caller]
    pub fn accepted(self) -> Value {
        assert!(self.is_success(), "the server answered {}: {}", self.status, self.body);
        self.body
    }

    #[track_caller]
    pub fn refused(self, because: &str) {
        assert!(!self.is_success(), "the server accepted {}", self.body);
        assert!(self.message().contains(because), "the server did not say {because:?}, but: {}", self.message());
    }
}

fn strict(path: &str) -> String {
    format!("{path}{}fieldValidation=Strict", if path.contains('?') { '&' } else { '?' })
}

fn free_ports<const N: usize>() -> [u16; N] {
    let listeners: [_; N] = std::array::from_fn(|_| TcpListener::bind("127.0.0.1:0").unwrap());
    listeners.map(|listener| listener.local_addr().unwrap().port())
}

/// Returns ring, because rustls' default takes minutes to build.
#[allow(deprecated, reason = "loopback needs no post-quantum algorithms")]
pub fn crypto_provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn agent_trusting(certificate: &[u8]) -> ureq::Agent {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(crypto_provider())
        .root_certs(RootCerts::new_with_certs(&[Certificate::from_der(certificate).to_owned()]))
        .build();
    let config = ureq::Agent::config_builder().tls_config(tls).proxy(None).http_status_as_error(false);
    config.max_response_header_size(1 << 20).timeout_global(Some(TIMEOUT)).build().into()
}

fn last_lines(log: &Path) -> String {
    let log = std::fs::read_to_string(log).unwrap_or_default();
    let lines: Vec<&str> = log.lines().collect();
    lines[lines.len().saturating_sub(20)..].join("\n")
}
