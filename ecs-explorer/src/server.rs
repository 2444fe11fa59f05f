//! The HTTP server, on a thread of its own. It knows nothing of the world.
//!
//! It does all the reading from clients and all the writing to them, so the game only ever meets whole requests. A
//! connection carries one request and has a deadline, so a stuck client holds nothing for long.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use crate::message::{Answer, Input, Refusal, Request};
use crate::{assets, token};

const PORTS_TRIED: usize = 10;
const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_BODY_BYTES: usize = 64 << 10;
const MAX_CONNECTIONS: usize = 64;
/// How long a client has for its head and for its body, and the game for its answer.
const PATIENCE: Duration = Duration::from_secs(5);
/// Those three, and as long again for the client to read the answer.
const CONNECTION_DEADLINE: Duration = PATIENCE.saturating_mul(4);

/// Scripts come from our files alone, and no string can become markup.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

type Response = hyper::Response<Full<Bytes>>;

/// Dropping it stops the thread and frees the port.
pub(crate) struct Server {
    pub(crate) address: String,
    pub(crate) requests: Receiver<Request>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct Site {
    port: u16,
    token: String,
    queue: SyncSender<Request>,
}

impl Server {
    /// Listens on loopback, at `port` or else at any that is free.
    pub(crate) fn start(port: u16, token: String) -> io::Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        // The next few come before any other, so that a second game also gets the same port at each start.
        let mut wanted = (port..=u16::MAX).take(if port == 0 { 0 } else { PORTS_TRIED });
        let listener = wanted.find_map(|port| bind(port).ok()).map_or_else(|| bind(0), Ok)?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let address = format!("http://127.0.0.1:{port}/{token}/");

        let (queue, requests) = sync_channel(MAX_CONNECTIONS);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        runtime.spawn(accept(listener, Arc::new(Site { port, token, queue })));
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("ecs-explorer".into()).spawn(move || _ = runtime.block_on(stopped))?;
        Ok(Self { address, requests, running: Some((stop, thread)) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

async fn accept(listener: tokio::net::TcpListener, site: Arc<Site>) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of file descriptors, and trying again at once would spin.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        let site = site.clone();
        tokio::spawn(async move {
            let service = service_fn(|request| async { Ok::<_, Infallible>(site.respond(request).await) });
            let connection = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(PATIENCE)
                .max_buf_size(MAX_HEAD_BYTES)
                .keep_alive(false)
                .serve_connection(TokioIo::new(stream), service);
            _ = timeout(CONNECTION_DEADLINE, connection).await;
            drop(place);
        });
    }
}

impl Site {
    async fn respond(&self, request: hyper::Request<Incoming>) -> Response {
        self.try_respond(request).await.unwrap_or_else(|Refusal { status, message }| {
            response(status, "application/json", json!({ "error": message }).to_string())
        })
    }

    async fn try_respond(&self, request: hyper::Request<Incoming>) -> Result<Response, Refusal> {
        let (head, body) = request.into_parts();
        self.check_sender(&head.headers)?;
        let whole_path = head.uri.path().strip_prefix('/').unwrap_or_default();
        let (given_token, path) = whole_path.split_once('/').unwrap_or((whole_path, ""));
        if !token::is_same(&self.token, given_token) {
            let message = "the token is wrong or missing; open the whole address that the game has printed";
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        if whole_path == given_token {
            // The page's relative paths need the last slash.
            let mut moved = response(StatusCode::TEMPORARY_REDIRECT, "text/plain", "");
            let location = HeaderValue::try_from(format!("/{given_token}/")).expect("a token is hexadecimal");
            moved.headers_mut().insert(header::LOCATION, location);
            return Ok(moved);
        }
        let (route, input) = match (head.method, path.strip_prefix("api/")) {
            (Method::GET, None) => {
                let no_file = || Refusal::new(StatusCode::NOT_FOUND, "there is no such file");
                let (media_type, text) = assets::find(path).ok_or_else(no_file)?;
                return Ok(response(StatusCode::OK, media_type, text));
            }
            (Method::GET, Some(route)) => (route, Input::Query(head.uri.query().unwrap_or_default().to_owned())),
            (Method::POST, Some(route)) => (route, Input::Body(read_body(body).await?)),
            _ => return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "use GET, or POST under `api/`")),
        };
        let value = self.ask_game(route, input).await?;
        Ok(response(StatusCode::OK, "application/json", value.to_string()))
    }

    /// `Host` keeps out a name that has been rebound to loopback, and `Origin` the pages of other sites.
    fn check_sender(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let port = self.port;
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        if host != format!("127.0.0.1:{port}") && host != format!("localhost:{port}") {
            let message = format!("`Host` must be `127.0.0.1:{port}` or `localhost:{port}`");
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "`Origin` must be the explorer's own page, or absent"));
        }
        Ok(())
    }

    async fn ask_game(&self, route: &str, input: Input) -> Answer {
        let silent = || {
            let message = "the game is not answering; it may be at a breakpoint, or not calling `Explorer::run`";
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message)
        };
        let (reply, answer) = oneshot::channel();
        self.queue.try_send(Request { route: route.to_owned(), input, reply }).map_err(|_| silent())?;
        timeout(PATIENCE, answer).await.map_err(|_| silent())?.map_err(|_| silent())?
    }
}

async fn read_body(body: Incoming) -> Result<Vec<u8>, Refusal> {
    let too_large =
        || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("a body has at most {MAX_BODY_BYTES} bytes"));
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(PATIENCE, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes().to_vec()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Refusal::new(StatusCode::BAD_REQUEST, format!("cannot read the body: {error}"))),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body has not arrived in time")),
    }
}

fn response(status: StatusCode, media_type: &'static str, body: impl Into<Bytes>) -> Response {
    hyper::Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, media_type)
        .header(header::CONTENT_SECURITY_POLICY, CONTENT_POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::REFERRER_POLICY, "no-referrer")
        .header(header::CACHE_CONTROL, "no-store")
        .body(Full::new(body.into()))
        .expect("the headers are constants")
}
