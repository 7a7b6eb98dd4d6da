//! A webhook that the real API server calls over TLS on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::crypto_provider;

/// Answers each review until the process ends. Returns the `clientConfig` of the webhook.
pub fn serve_webhook(answer: impl Fn(Value) -> Value + Send + Sync + 'static) -> Value {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let tls = ServerConfig::builder_with_provider(crypto_provider()).with_safe_default_protocol_versions().unwrap();
    let tls =
        Arc::new(tls.with_no_client_auth().with_single_cert(vec![identity.cert.der().clone()], key.into()).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());

    let answer = Arc::new(answer);
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let (session, answer) = (ServerConnection::new(tls.clone()).unwrap(), answer.clone());
            thread::spawn(move || respond(StreamOwned::new(session, socket), &*answer));
        }
    });
    json!({"url": url, "caBundle": BASE64_STANDARD.encode(identity.cert.pem())})
}

fn respond(stream: StreamOwned<ServerConnection, TcpStream>, answer: &impl Fn(Value) -> Value) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream);
    let headers: Vec<String> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|header| header.strip_prefix("Content-Length: ")?.parse().ok());
    let review = serde_json::from_reader((&mut reader).take(length.unwrap_or_default()))?;
    let body = answer(review).to_string();
    let head = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close";
    write!(reader.get_mut(), "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    reader.get_mut().flush()
}
