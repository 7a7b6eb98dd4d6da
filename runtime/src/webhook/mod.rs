//! Serves a [`Converter`] over HTTPS.

mod certificates;
mod requests;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use self::certificates::Certificates;
use self::requests::Handler;
use crate::Converter;

const DEFAULT_PORT: u16 = 9443;
const DEFAULT_MAX_BODY_BYTES: usize = 64 << 20;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the API server keeps an idle connection, so that it never sends on one that is being closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// Shorter than a pod's default grace period.
const STOP_TIMEOUT: Duration = Duration::from_secs(25);

/// An HTTPS server for a conversion webhook. It needs the feature `webhook`, and runs on Tokio.
///
/// It answers a `POST` to any path as a `ConversionReview`, and `GET /healthz` with 200. It reports through the `log`
/// crate.
///
/// ```no_run
/// # fn converter() -> crdsmith::Converter { crdsmith::Converter::default() }
/// # async fn run() -> std::io::Result<()> {
/// crdsmith::Webhook::new(converter(), "/etc/webhook/tls").serve().await
/// # }
/// ```
#[derive(Debug)]
#[must_use]
pub struct Webhook {
    converter: Converter,
    certificate_dir: PathBuf,
    listen: Listen,
    max_body_bytes: usize,
}

#[derive(Debug)]
enum Listen {
    Everywhere,
    At(SocketAddr),
    On(std::net::TcpListener),
}

impl Webhook {
    /// Makes a server that listens on port 9443 of every interface.
    ///
    /// `certificate_dir` holds `tls.crt` and `tls.key`, as a mounted Secret of the type `kubernetes.io/tls` does. When
    /// they change, new connections get the new certificate.
    pub fn new(converter: Converter, certificate_dir: impl Into<PathBuf>) -> Self {
        let (converter, certificate_dir) = (converter.behind_api_server(), certificate_dir.into());
        Self { converter, certificate_dir, listen: Listen::Everywhere, max_body_bytes: DEFAULT_MAX_BODY_BYTES }
    }

    /// Listens on another address.
    pub fn address(self, address: impl Into<SocketAddr>) -> Self {
        Self { listen: Listen::At(address.into()), ..self }
    }

    /// Listens on a socket that is already bound, such as one on a free port in a test.
    pub fn listener(self, listener: std::net::TcpListener) -> Self {
        Self { listen: Listen::On(listener), ..self }
    }

    /// Refuses a larger request with 413. The default is 64 MiB, since one request can hold all objects of a list.
    pub fn max_body_bytes(self, max_body_bytes: usize) -> Self {
        Self { max_body_bytes, ..self }
    }

    /// Serves until the process gets SIGTERM or Ctrl-C, and then stops as [`serve_until`](Self::serve_until) does.
    ///
    /// Those signals no longer end the process, so return from `main` when this returns.
    ///
    /// # Errors
    ///
    /// Fails at once if the certificate cannot be loaded or the address cannot be bound.
    pub async fn serve(self) -> io::Result<()> {
        self.serve_until(termination()?).await
    }

    /// Serves until `stop` completes. Then it takes no more connections, and gives open requests 25 seconds to finish.
    ///
    /// # Errors
    ///
    /// Fails at once if the certificate cannot be loaded or the address cannot be bound.
    pub async fn serve_until(self, stop: impl Future<Output = ()>) -> io::Result<()> {
        let tls = TlsAcceptor::from(Arc::new(Certificates::load(self.certificate_dir)?.into_server_config()?));
        let listener = self.listen.bind().await?;
        let handler = Arc::new(Handler { converter: self.converter, max_body_bytes: self.max_body_bytes });
        let (shutdown, mut connections, mut stop) = (GracefulShutdown::new(), JoinSet::new(), pin!(stop));
        loop {
            tokio::select! {
                () = &mut stop => break,
                Some(_) = connections.join_next() => {}
                accepted = listener.accept() => match accepted {
                    Ok((socket, _)) => {
                        connections.spawn(serve_connection(socket, tls.clone(), handler.clone(), shutdown.watcher()));
                    }
                    Err(error) => {
                        // The cause, such as too many open files, can pass.
                        log::warn!("the webhook cannot accept a connection: {error}");
                        sleep(Duration::from_millis(100)).await;
                    }
                },
            }
        }
        drop(listener);
        if timeout(STOP_TIMEOUT, shutdown.shutdown()).await.is_err() {
            log::warn!("the webhook stops with requests that are still open");
        }
        Ok(())
    }
}

impl Listen {
    async fn bind(self) -> io::Result<TcpListener> {
        let addresses = match self {
            Self::On(listener) => return listener.set_nonblocking(true).and_then(|()| TcpListener::from_std(listener)),
            Self::At(address) => vec![address],
            // On Linux the first takes both families. The second is for a host without IPv6.
            Self::Everywhere => {
                vec![(Ipv6Addr::UNSPECIFIED, DEFAULT_PORT).into(), (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into()]
            }
        };
        TcpListener::bind(addresses.as_slice()).await.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on {}: {error}", addresses[addresses.len() - 1]))
        })
    }
}

async fn serve_connection(socket: TcpStream, tls: TlsAcceptor, handler: Arc<Handler>, shutdown: Watcher) {
    let served = async {
        socket.set_nodelay(true)?;
        let stream = timeout(HANDSHAKE_TIMEOUT, tls.accept(socket)).await??;
        let service = service_fn(move |request| handler.clone().respond(request));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
        shutdown.watch(http.serve_connection(TokioIo::new(stream), service)).await.map_err(io::Error::other)
    };
    if let Err(error) = served.await {
        log::debug!("a connection to the webhook failed: {error}");
    }
}

#[cfg(unix)]
fn termination() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
