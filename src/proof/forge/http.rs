//! Reads a forge's REST API. The token goes to the API's own origin and nowhere else: redirects
//! are not followed, and a link to a next page must stay there.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use chrono::DateTime;
use serde::de::DeserializeOwned;
use ureq::http::{Response, Uri};
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

use super::{Address, Forge};
use crate::error::{Context, Error, Result};

const MOST_PAGES: usize = 100;
const LARGEST_REPLY: u64 = 32 << 20;
const TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const RUN_AGAIN: &str = "run the job again";

type Env<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct Api {
    agent: Agent,
    forge: Forge,
    root: String,
    token: Option<String>,
}

impl Api {
    pub fn new(address: &Address, env: Env) -> Result<Self> {
        let env = |name: &str| env(name).map(|value| value.trim().to_string()).filter(|value| !value.is_empty());
        let root = address.api.trim_end_matches('/').to_string();
        let config = Agent::config_builder()
            .tls_config(tls(env("CI_SERVER_TLS_CA_FILE").or_else(|| env("SSL_CERT_FILE")))?)
            // Without TLS, a proxy would read the token.
            .proxy(Proxy::try_from_env().filter(|_| root.starts_with("https:")))
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT))
            .user_agent(concat!("git-aidlc/", env!("CARGO_PKG_VERSION")));
        let token = match address.forge {
            Forge::Github => env("GITHUB_TOKEN").or_else(|| env("GH_TOKEN")),
            Forge::Gitlab => env("GITLAB_TOKEN"),
        };
        Ok(Self { agent: config.build().into(), forge: address.forge, root, token })
    }

    pub fn one<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let url = format!("{}/{path}", self.root);
        parse(&url, self.get(&url)?)
    }

    /// Every page of a list. `query` is empty or starts with `&`.
    pub fn all<T: DeserializeOwned>(&self, path: &str, query: &str) -> Result<Vec<T>> {
        let mut items = Vec::new();
        let mut url = format!("{}/{path}?per_page=100{query}", self.root);
        for _ in 0..MOST_PAGES {
            let response = self.get(&url)?;
            let next = next_page(&response);
            items.extend(parse::<Vec<T>>(&url, response)?);
            let Some(next) = next else { return Ok(items) };
            if origin(&next).is_none_or(|next| Some(next) != origin(&self.root)) {
                return Err(Error::cannot_run(format!("{url} continues at {next}, outside {}", self.root))
                    .help("set the job's API URL to the address that the server calls itself by"));
            }
            url = next;
        }
        Err(Error::cannot_run(format!("{path} runs past the limit of {MOST_PAGES} pages"))
            .help("open a new pull request from the same branch"))
    }

    fn get(&self, url: &str) -> Result<Response<Body>> {
        let mut response = self.send(url)?;
        if let Some(wait) = retry_after(&response).filter(|wait| *wait <= LONGEST_WAIT) {
            std::thread::sleep(wait);
            response = self.send(url)?;
        }
        if response.status() == 200 { Ok(response) } else { Err(self.refusal(url, &response)) }
    }

    fn send(&self, url: &str) -> Result<Response<Body>> {
        let mut request = self.agent.get(url).header("Accept", "application/json");
        if let Some(token) = &self.token {
            request = match self.forge {
                Forge::Github => request.header("Authorization", format!("Bearer {token}")),
                Forge::Gitlab => request.header("PRIVATE-TOKEN", token),
            };
        }
        request.call().could_not(format!("reach {url}")).map_err(|error| {
            error.help(format!("{RUN_AGAIN}; for a private certificate authority, set SSL_CERT_FILE to its PEM file"))
        })
    }

    fn refusal(&self, url: &str, response: &Response<Body>) -> Error {
        let status = response.status().as_u16();
        let is_limited = status == 429
            || (status == 403
                && (retry_after(response).is_some() || number(response, "x-ratelimit-remaining") == Some(0)));
        let help = match (status, self.forge) {
            _ if is_limited => {
                let reset = number(response, "x-ratelimit-reset").or_else(|| number(response, "ratelimit-reset"));
                let reset = reset.and_then(|second| DateTime::from_timestamp(second.try_into().ok()?, 0));
                let when = reset.map_or("later".into(), |time| format!("after {time}"));
                format!("the rate limit is used up: {RUN_AGAIN} {when}")
            }
            (401 | 403 | 404, Forge::Github) => {
                "set GITHUB_TOKEN, and give the job `contents: read` and `pull-requests: read`".into()
            }
            (401 | 403 | 404, Forge::Gitlab) => {
                "set GITLAB_TOKEN to an access token with the read_api scope; the job's own token can't read approvals"
                    .into()
            }
            _ => RUN_AGAIN.into(),
        };
        Error::cannot_run(format!("{} answered {} for {url}", self.forge, response.status())).help(help)
    }
}

fn tls(authorities: Option<String>) -> Result<TlsConfig> {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but the provider that does is a large C library"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let config = TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(provider));
    let Some(path) = authorities else { return Ok(config.build()) };
    let action = format!("read the certificates in {path}");
    let pem = fs::read(&path).could_not(&action)?;
    let items = ureq::tls::parse_pem(&pem).collect::<Result<Vec<_>, _>>().could_not(&action)?;
    let certificates = items.into_iter().filter_map(|item| match item {
        PemItem::Certificate(certificate) => Some(certificate),
        _ => None,
    });
    Ok(config.root_certs(RootCerts::from(certificates)).build())
}

fn parse<T: DeserializeOwned>(url: &str, mut response: Response<Body>) -> Result<T> {
    let action = format!("read the reply from {url}");
    let bytes = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec().could_not(&action);
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).could_not(&action)).map_err(|error| error.help(RUN_AGAIN))
}

fn number(response: &Response<Body>, header: &str) -> Option<u64> {
    response.headers().get(header)?.to_str().ok()?.parse().ok()
}

fn retry_after(response: &Response<Body>) -> Option<Duration> {
    number(response, "retry-after").filter(|_| !response.status().is_success()).map(Duration::from_secs)
}

/// From a header such as `<https://host/a?page=2>; rel="next", <https://host/a?page=9>; rel="last"`.
fn next_page(response: &Response<Body>) -> Option<String> {
    let headers = response.headers().get_all("link").iter().filter_map(|value| value.to_str().ok());
    let mut links = headers.flat_map(|value| value.split('<')).filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.replace('"', "").contains("rel=next")).map(|(url, _)| url.to_string())
}

fn origin(url: &str) -> Option<(String, String)> {
    let uri: Uri = url.parse().ok()?;
    Some((uri.scheme()?.to_string(), uri.authority()?.as_str().to_ascii_lowercase()))
}
