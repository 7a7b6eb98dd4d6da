//! Answers one HTTP request.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::Value;

use crate::Converter;

const HEALTH_PATH: &str = "/healthz";
/// The API server gives up on a conversion after this time.
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Handler {
    pub converter: Converter,
    pub max_body_bytes: usize,
}

type Refusal = (StatusCode, String);

impl Handler {
    pub async fn respond(self: Arc<Self>, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Infallible> {
        Ok(match *request.method() {
            Method::POST => match self.review(request.into_body()).await {
                Ok(review) => response(StatusCode::OK, "application/json", review),
                Err((status, reason)) => {
                    log::warn!("the webhook refused a request: {reason}");
                    text(status, &reason)
                }
            },
            Method::GET | Method::HEAD if request.uri().path() == HEALTH_PATH => text(StatusCode::OK, "ok"),
            _ => text(StatusCode::NOT_FOUND, &format!("POST a ConversionReview, or GET {HEALTH_PATH}")),
        })
    }

    async fn review(self: Arc<Self>, body: Incoming) -> Result<String, Refusal> {
        let body = self.read(body).await?;
        // A long list takes time, and a user's function may block or panic.
        let converted = tokio::task::spawn_blocking(move || {
            let request: Value = serde_json::from_slice(&body)
                .map_err(|error| (StatusCode::BAD_REQUEST, format!("the body is not JSON: {error}")))?;
            let review = self.converter.review(&request);
            if let Some(reason) = review["response"]["result"]["message"].as_str() {
                log::warn!("a conversion failed: {reason}");
            }
            Ok(review.to_string())
        });
        converted
            .await
            .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, format!("the conversion failed: {error}")))?
    }

    async fn read(&self, body: Incoming) -> Result<Bytes, Refusal> {
        let limit = self.max_body_bytes;
        match tokio::time::timeout(BODY_TIMEOUT, Limited::new(body, limit).collect()).await {
            Ok(Ok(body)) => Ok(body.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => {
                Err((StatusCode::PAYLOAD_TOO_LARGE, format!("the body is over {limit} bytes: raise `max_body_bytes`")))
            }
            Ok(Err(error)) => Err((StatusCode::BAD_REQUEST, format!("cannot read the body: {error}"))),
            Err(_) => Err((StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time".into())),
        }
    }
}

fn text(status: StatusCode, line: &str) -> Response<Full<Bytes>> {
    response(status, "text/plain; charset=utf-8", format!("{line}\n"))
}

fn response(status: StatusCode, content_type: &'static str, body: String) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
