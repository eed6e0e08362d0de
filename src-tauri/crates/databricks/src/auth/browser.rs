//! OAuth's authorization code flow with PKCE, answered on a loopback port.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::ops::RangeInclusive;
use std::thread;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use lakeshift_core::{ErrorCode, Problem};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::not_signed_in;
use super::oauth::{self, DEFAULT_CLIENT_ID, Grant};
use crate::Host;
use crate::api::Transport;

/// The redirects that Databricks' public OAuth app allows.
const PORTS: RangeInclusive<u16> = 8020..=8040;
const TIME_TO_SIGN_IN: Duration = Duration::from_secs(300);
const MAX_REQUEST_BYTES: u64 = 64 * 1024;

type Answer = HashMap<String, String>;

pub fn sign_in(
    host: &Host,
    transport: &Transport,
    client_id: Option<&str>,
    show: &dyn Fn(&str),
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Grant, Problem> {
    let endpoints = oauth::discover(host, transport)?;
    let listen = |port| {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .and_then(|listener| listener.set_nonblocking(true).map(|()| (listener, port)))
    };
    let (listener, port) = PORTS.into_iter().find_map(|port| listen(port).ok()).ok_or_else(|| {
        Problem::new(
            ErrorCode::NotSignedIn,
            "Ports 8020 to 8040 are all in use, and the browser must answer on one",
            "Free one, and try again.",
        )
    })?;
    let random = || format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple());
    let (state, verifier, redirect) = (random(), random(), format!("http://localhost:{port}"));
    let client_id = client_id.unwrap_or(DEFAULT_CLIENT_ID);

    let mut url = endpoints.authorization;
    url.query_pairs_mut().extend_pairs([
        ("response_type", "code"),
        ("client_id", client_id),
        ("redirect_uri", &redirect),
        ("scope", "all-apis offline_access"),
        ("state", &state),
        ("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&verifier))),
        ("code_challenge_method", "S256"),
    ]);
    show(url.as_str());

    let answer = await_answer(&listener, &state, is_cancelled)?;
    let code = answer.get("code").ok_or_else(|| {
        let cause = answer
            .get("error_description")
            .or(answer.get("error"))
            .map_or("no reason was given", String::as_str);
        not_signed_in(&format!("The sign-in was refused: {cause}"))
    })?;
    let form = [
        ("grant_type", "authorization_code"),
        ("code", code),
        ("code_verifier", &verifier),
        ("redirect_uri", &redirect),
        ("client_id", client_id),
    ];
    oauth::spend(transport, &endpoints.token, &form)
}

fn await_answer(
    listener: &TcpListener,
    state: &str,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Answer, Problem> {
    let start = Instant::now();
    while start.elapsed() < TIME_TO_SIGN_IN {
        if is_cancelled() {
            return Err(Problem::new(
                ErrorCode::Cancelled,
                "The sign-in was cancelled",
                "Sign in when you are ready.",
            ));
        }
        match listener.accept().ok().and_then(|(stream, _)| serve(&stream, state)) {
            Some(answer) => return Ok(answer),
            None => thread::sleep(Duration::from_millis(50)),
        }
    }
    Err(not_signed_in("The browser did not answer within five minutes"))
}

/// A request without our state, such as one for an icon, is turned away, and the wait goes on.
fn serve(mut stream: &TcpStream, state: &str) -> Option<Answer> {
    stream
        .set_nonblocking(false)
        .and_then(|()| stream.set_read_timeout(Some(Duration::from_secs(2))))
        .ok()?;
    let head: Vec<String> = BufReader::new(stream.take(MAX_REQUEST_BYTES))
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let query = head.first()?.split(' ').nth(1)?.split_once('?').map_or("", |(_, query)| query);
    let answer: Answer = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let is_ours = answer.get("state").is_some_and(|given| given == state);
    let (status, text) = match is_ours {
        true => ("200 OK", "You can close this tab and return to Lakeshift."),
        false => ("404 Not Found", "Lakeshift did not ask for this."),
    };
    let length = text.len();
    drop(write!(
        stream,
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{text}"
    ));
    is_ours.then_some(answer)
}
