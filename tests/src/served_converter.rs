//! A project's generated converter, served by `crdsmith::Webhook` in a process of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::{Project, Run, target_dir, tool};

const MAIN: &str = r#"
fn main() -> std::io::Result<()> {
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    println!("{}", listener.local_addr()?);
    // Standard input closes when the test ends, however it does.
    std::thread::spawn(|| std::process::exit(std::io::read_to_string(std::io::stdin()).map_or(2, |_| 1)));
    let webhook = crdsmith::Webhook::new(api::generated::converter(), "tls").listener(listener);
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(webhook.serve())
}
"#;

/// The process ends when this is dropped.
pub struct ServedConverter {
    process: Child,
    pub url: String,
    /// The certificate to trust, as PEM in Base64.
    pub ca_bundle: String,
}

impl ServedConverter {
    /// Builds and starts the webhook of the crate `name`, whose Rust has been generated.
    pub fn start(project: &Project, name: &str) -> Self {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        project.write("tls/tls.crt", identity.cert.pem()).write("tls/tls.key", identity.signing_key.serialize_pem());
        project.with_webhook_feature().append("Cargo.toml", "tokio = \"1\"\n");
        project.write("src/main.rs", format!("use {} as api;\n{MAIN}", name.replace('-', "_")));
        project.cargo().args(["build", "--offline"]).run().succeeds();

        let mut command = Command::new(target_dir().join("debug").join(name));
        let mut process =
            command.current_dir(project.root()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            process,
            url: format!("https://{address}/convert"),
            ca_bundle: BASE64_STANDARD.encode(identity.cert.pem()),
        }
    }

    pub fn client_config(&self) -> Value {
        json!({"url": self.url, "caBundle": self.ca_bundle})
    }

    /// Sends SIGTERM, as the kubelet does, and waits for the process to end.
    pub fn terminate(mut self) -> ExitStatus {
        tool("sh").args(["-c", &format!("kill -TERM {}", self.process.id())]).run().succeeds();
        let _open_input = self.process.stdin.take();
        self.process.wait().unwrap()
    }
}

impl Drop for ServedConverter {
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
