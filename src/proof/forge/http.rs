//! Reads a forge's REST API. The token goes to the API's own origin and nowhere else: redirects
//! are not followed, and a link to a next page must stay there.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::de::DeserializeOwned;
use ureq::http::{HeaderMap, Response, Uri};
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

/// A connection to one forge's API, with the token that the job was given for it.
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
        // Without TLS, a proxy would read the token.
        let proxy = if root.starts_with("https:") { Proxy::try_from_env() } else { None };
        let config = Agent::config_builder()
            .tls_config(tls(env("CI_SERVER_TLS_CA_FILE").or_else(|| env("SSL_CERT_FILE")))?)
            .proxy(proxy)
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

    /// Reads every page of a list. `query` is empty or starts with `&`.
    pub fn all<T: DeserializeOwned>(&self, path: &str, query: &str) -> Result<Vec<T>> {
        let mut items = Vec::new();
        let mut url = format!("{}/{path}?per_page=100{query}", self.root);
        for _ in 0..MOST_PAGES {
            let response = self.get(&url)?;
            let next = next_page(response.headers());
            items.extend(parse::<Vec<T>>(&url, response)?);
            let Some(next) = next else { return Ok(items) };
            if !is_same_origin(&next, &self.root) {
                return Err(Error::cannot_run(format!("{url} continues at {next}, outside {}", self.root))
                    .help("set the job's API URL to the address that the server calls itself by"));
            }
            url = next;
        }
        Err(Error::cannot_run(format!("{path} runs past the limit of {MOST_PAGES} pages"))
            .help("open a new pull request from the same branch"))
    }

    /// Tries once more if the forge asks for a short wait.
    fn get(&self, url: &str) -> Result<Response<Body>> {
        let mut response = self.send(url)?;
        if let Some(wait) = retry_after(&response)
            && wait <= LONGEST_WAIT
        {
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
        let help = if is_rate_limited(response) {
            match rate_limit_reset(response) {
                Some(time) => format!("the rate limit is used up: {RUN_AGAIN} after {time}"),
                None => format!("the rate limit is used up: {RUN_AGAIN} later"),
            }
        } else if matches!(response.status().as_u16(), 401 | 403 | 404) {
            token_help(self.forge).to_owned()
        } else {
            RUN_AGAIN.to_owned()
        };
        Error::cannot_run(format!("{} answered {} for {url}", self.forge, response.status())).help(help)
    }
}

fn token_help(forge: Forge) -> &'static str {
    match forge {
        Forge::Github => "set GITHUB_TOKEN, and give the job `contents: read` and `pull-requests: read`",
        Forge::Gitlab => {
            "set GITLAB_TOKEN to an access token with the read_api scope; the job's own token can't read approvals"
        }
    }
}

fn is_rate_limited(response: &Response<Body>) -> bool {
    match response.status().as_u16() {
        429 => true,
        // GitHub answers 403 both for a rate limit and for a missing permission.
        403 => retry_after(response).is_some() || numeric_header(response, "x-ratelimit-remaining") == Some(0),
        _ => false,
    }
}

fn rate_limit_reset(response: &Response<Body>) -> Option<DateTime<Utc>> {
    let second =
        numeric_header(response, "x-ratelimit-reset").or_else(|| numeric_header(response, "ratelimit-reset"))?;
    DateTime::from_timestamp(second.try_into().ok()?, 0)
}

/// `authorities` is the path of a PEM file, whose certificates replace the built-in ones.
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
    let body = response.body_mut().with_config().limit(LARGEST_REPLY);
    let bytes = body.read_to_vec().could_not(&action).map_err(|error| error.help(RUN_AGAIN))?;
    serde_json::from_slice(&bytes).could_not(&action).map_err(|error| error.help(RUN_AGAIN))
}

/// These headers only say how long to wait, so one that isn't a number counts as absent.
fn numeric_header(response: &Response<Body>, name: &str) -> Option<u64> {
    response.headers().get(name)?.to_str().ok()?.parse().ok()
}

fn retry_after(response: &Response<Body>) -> Option<Duration> {
    if response.status().is_success() {
        return None;
    }
    numeric_header(response, "retry-after").map(Duration::from_secs)
}

/// Reads a header such as `<https://host/a?page=2>; rel="next", <https://host/a?page=9>; rel="last"`.
fn next_page(headers: &HeaderMap) -> Option<String> {
    for header in headers.get_all("link") {
        // Skipping a header that isn't ASCII would pass off the first page as the whole list.
        let links = String::from_utf8_lossy(header.as_bytes());
        for link in links.split('<') {
            let Some((url, parameters)) = link.split_once('>') else { continue };
            if parameters.replace('"', "").contains("rel=next") {
                return Some(url.to_owned());
            }
        }
    }
    None
}

/// A URL that is malformed or relative shares its origin with no other.
fn is_same_origin(one: &str, other: &str) -> bool {
    let Ok(one) = one.parse::<Uri>() else { return false };
    let Ok(other) = other.parse::<Uri>() else { return false };
    let is_absolute = one.scheme().is_some() && one.authority().is_some();
    // Authorities are compared without regard to letter case.
    is_absolute && one.scheme() == other.scheme() && one.authority() == other.authority()
}

#[cfg(test)]
mod tests {
    use ureq::http::HeaderValue;

    use super::*;

    #[test]
    fn a_link_header_that_is_not_ascii_still_leads_to_the_next_page() {
        let link = r#"<https://forge.example/a?page=2>; rel="next"; title="nächste""#;
        let mut headers = HeaderMap::new();
        headers.insert("link", HeaderValue::from_bytes(link.as_bytes()).unwrap());
        assert_eq!(next_page(&headers).as_deref(), Some("https://forge.example/a?page=2"));
    }

    #[test]
    fn an_origin_is_the_scheme_the_host_and_the_port() {
        let root = "https://forge.example/api";
        assert!(is_same_origin("https://FORGE.example/other?page=2", root));
        for url in
            ["http://forge.example/api", "https://forge.example:8443/api", "https://other.example/api", "/api", ""]
        {
            assert!(!is_same_origin(url, root), "{url}");
        }
    }
}
