//! Calls to a Hive Metastore, in Thrift's binary protocol over plain sockets.

mod codec;
pub mod shapes;

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use codec::Reply;
use lakeshift_core::{ErrorCode, Problem};
use serde_json::{Value as Json, json};
use shapes::Method;

use super::{CONNECT_TIMEOUT, FIRST_PAUSE, READ_ATTEMPTS, unreachable};

/// What a server that expects SASL answers to anything else.
const SASL_REFUSALS: [u8; 2] = [3, 4];
const TLS_ALERT: u8 = 0x15;
/// Classes and words in the message of a refusal by a server's authorizer.
const DENIALS: [&str; 5] =
    ["AccessControlException", "AuthorizationException", "Permission denied", "not allowed", "not permitted"];

type Socket = BufReader<TcpStream>;

pub struct Client {
    pub address: String,
    endpoint: String,
    timeout: Duration,
    idle: Mutex<Vec<Socket>>,
}

/// An exception of the server's.
pub struct Thrown {
    pub is_absence: bool,
    pub message: String,
}

enum Failure {
    Io(io::Error),
    /// Trying again would not help.
    Final(Problem),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Client {
    /// Sends nothing yet. `timeout` is how long the server may stay silent.
    pub fn new(address: &str, timeout: Duration) -> Self {
        let endpoint = address.trim_start_matches("thrift://").into();
        Self {
            address: address.into(),
            endpoint,
            timeout: timeout.max(Duration::from_secs(1)),
            idle: Mutex::default(),
        }
    }

    /// `None` if the server has no such object.
    pub fn read(&self, method: &Method, arguments: Json) -> Result<Option<Json>, Problem> {
        let mut attempt = 0;
        let answer = loop {
            // A socket that has lain idle may have been closed by the server, which is no sign of trouble.
            let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
            attempt += u32::from(idle.is_none());
            match idle
                .map_or_else(|| self.connect(), Ok)
                .and_then(|socket| self.exchange(socket, method, &arguments))
            {
                Err(Failure::Io(error)) if attempt < READ_ATTEMPTS && !is_timeout(&error) => {
                    thread::sleep(FIRST_PAUSE * attempt)
                }
                answer => break answer.map_err(|failure| self.problem(failure, false))?,
            }
        };
        match answer {
            Err(thrown) if thrown.is_absence => Ok(None),
            answer => answer.map(Some).map_err(|thrown| self.refusal(thrown)),
        }
    }

    /// On a socket of its own, so that a failure says something about the write.
    pub fn write(&self, method: &Method, arguments: Json) -> Result<Result<Json, Thrown>, Problem> {
        let socket = self.connect().map_err(|failure| self.problem(failure, false))?;
        self.exchange(socket, method, &arguments).map_err(|failure| self.problem(failure, true))
    }

    pub fn refusal(&self, Thrown { is_absence, message }: Thrown) -> Problem {
        let (code, next_step) = match message {
            _ if is_absence => (ErrorCode::NotFound, "Check the name."),
            _ if DENIALS.iter().any(|sign| message.contains(sign)) => {
                (ErrorCode::PermissionDenied, "Ask the metastore's owner for that right.")
            }
            _ if message.contains("Invalid method name") => {
                (ErrorCode::Unsupported, "Lakeshift needs a Hive Metastore of version 2.3 or later.")
            }
            _ => (ErrorCode::Rejected, "See the metastore's log."),
        };
        Problem::new(
            code,
            format!("{} refused: {}", self.address, message.lines().next().unwrap_or_default()),
            next_step,
        )
    }

    fn connect(&self) -> Result<Socket, Failure> {
        let mut attempts = self
            .endpoint
            .to_socket_addrs()?
            .map(|address| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
        let first = attempts.next().unwrap_or(Err(ErrorKind::NotFound.into()));
        let stream = first.or_else(|error| attempts.find(Result::is_ok).unwrap_or(Err(error)))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(self.timeout))?;
        stream.set_write_timeout(Some(self.timeout))?;
        let mut socket = BufReader::new(stream);
        // Without Kerberos, a metastore acts as the user that its client names.
        let user = std::env::var("HADOOP_USER_NAME").unwrap_or_else(|_| crate::catalog::user());
        socket.get_mut().write_all(&codec::call(&shapes::SET_UGI, &json!({ "user": user, "groups": [] })))?;
        let (what, next_step) = match socket.fill_buf().map(|bytes| bytes.first().copied()) {
            Ok(Some(codec::VERSION_BYTE)) => {
                return Ok(codec::reply(&mut socket, &shapes::SET_UGI).map(|_| socket)?);
            }
            Err(error) if is_timeout(&error) => return Err(error.into()),
            Ok(Some(status)) if SASL_REFUSALS.contains(&status) => (
                "needs Kerberos or another SASL sign-in, which Lakeshift cannot do",
                "Use a metastore instance without SASL on the same database, or convert its tables by path.",
            ),
            Ok(Some(TLS_ALERT)) => (
                "needs TLS, which Lakeshift does not speak to a metastore",
                "Reach it through a local TLS tunnel.",
            ),
            Ok(Some(_)) => {
                ("does not speak Thrift's binary protocol", "Check the port: a metastore's is usually 9083.")
            }
            Ok(None) | Err(_) => {
                let cause = "it hung up at the first request, as a server does that needs Kerberos, TLS or framed transport";
                return Err(io::Error::other(cause).into());
            }
        };
        Err(Failure::Final(Problem::new(
            ErrorCode::NotSignedIn,
            format!("{} {what}", self.address),
            next_step,
        )))
    }

    fn exchange(
        &self,
        mut socket: Socket,
        method: &Method,
        arguments: &Json,
    ) -> Result<Result<Json, Thrown>, Failure> {
        socket.get_mut().write_all(&codec::call(method, arguments))?;
        let reply = codec::reply(&mut socket, method)?;
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        if idle.len() < 8 {
            idle.push(socket);
        }
        Ok(match reply {
            Reply::Value(value) => Ok(value),
            Reply::Thrown { field, message } => {
                Err(Thrown { is_absence: Some(field) == method.absence, message })
            }
        })
    }

    fn problem(&self, failure: Failure, was_write: bool) -> Problem {
        match failure {
            Failure::Final(problem) => problem,
            Failure::Io(error) if is_timeout(&error) => unreachable(
                &self.address,
                &format!("it was silent for {} s", self.timeout.as_secs()),
                was_write,
            ),
            Failure::Io(error) if error.kind() == ErrorKind::UnexpectedEof => {
                unreachable(&self.address, "it hung up", was_write)
            }
            Failure::Io(error) => unreachable(&self.address, &error.to_string(), was_write),
        }
    }
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}
