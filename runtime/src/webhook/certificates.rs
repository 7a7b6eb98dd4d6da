//! The server's certificate, which follows the files of a mounted Secret.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

const CERTIFICATE: &str = "tls.crt";
const KEY: &str = "tls.key";

/// Reads the files at each handshake. They are small, handshakes are rare, and it works however they are replaced.
pub struct Certificates {
    dir: PathBuf,
    provider: Arc<CryptoProvider>,
    /// The last pair that could be loaded. It serves while only one of the files is new.
    last: Mutex<Arc<CertifiedKey>>,
}

impl Certificates {
    pub fn load(dir: PathBuf) -> io::Result<Self> {
        let provider = provider();
        let last = Mutex::new(read_pair(&dir, &provider)?);
        Ok(Self { dir, provider, last })
    }

    pub fn into_server_config(self) -> io::Result<ServerConfig> {
        let builder = ServerConfig::builder_with_provider(self.provider.clone()).with_safe_default_protocol_versions();
        Ok(builder.map_err(io::Error::other)?.with_no_client_auth().with_cert_resolver(Arc::new(self)))
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        match read_pair(&self.dir, &self.provider) {
            Ok(pair) => *last = pair,
            Err(error) => log::warn!("the webhook keeps its last certificate: {error}"),
        }
        Some(last.clone())
    }
}

impl fmt::Debug for Certificates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Certificates").field("dir", &self.dir).finish_non_exhaustive()
    }
}

fn read_pair(dir: &Path, provider: &CryptoProvider) -> io::Result<Arc<CertifiedKey>> {
    let problem = |kind, file: &str, error: &dyn fmt::Display| {
        io::Error::new(kind, format!("cannot load {}: {error}", dir.join(file).display()))
    };
    let read = |file| std::fs::read(dir.join(file)).map_err(|error| problem(error.kind(), file, &error));
    let invalid = |file, error: &dyn fmt::Display| problem(ErrorKind::InvalidData, file, error);

    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&read(CERTIFICATE)?).collect();
    let chain = chain.map_err(|error| invalid(CERTIFICATE, &error))?;
    if chain.is_empty() {
        return Err(invalid(CERTIFICATE, &"it holds no certificate in PEM"));
    }
    let key = PrivateKeyDer::from_pem_slice(&read(KEY)?).map_err(|error| invalid(KEY, &error))?;
    let pair = CertifiedKey::from_der(chain, key, provider);
    Ok(Arc::new(pair.map_err(|error| invalid(KEY, &format_args!("it is not a key for {CERTIFICATE}: {error}")))?))
}

/// Returns the provider that the program has installed, or else ring.
#[allow(deprecated, reason = "ring builds without CMake; a program that needs more can install another provider")]
fn provider() -> Arc<CryptoProvider> {
    CryptoProvider::get_default().cloned().unwrap_or_else(|| Arc::new(rustls::crypto::ring::default_provider()))
}
